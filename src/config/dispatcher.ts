import { Agent, type Dispatcher, EnvHttpProxyAgent } from "undici";
import { isProxied } from "./proxied.js";

/** The connections to an address, through the environment's HTTP proxy where there is one. */
export function dispatcherFor(url: string, options: Agent.Options = {}): Dispatcher {
  return new (isProxied(url) ? EnvHttpProxyAgent : Agent)(options);
}

/** undici gives up after 300 s of silence, which a cold model can exceed. */
export const PATIENT: Agent.Options = { headersTimeout: 0, bodyTimeout: 0 };
