import { Agent, type Dispatcher, EnvHttpProxyAgent } from "undici";

/** The connections to an address, through the environment's HTTP proxy where there is one. */
export function dispatcherFor(url: string, options: Agent.Options = {}): Dispatcher {
  const local = /^(localhost|127\.[\d.]+|\[::1\])$/.test(new URL(url).hostname);
  const proxied = !local && Object.keys(process.env).some((name) => /^https?_proxy$/i.test(name));
  return new (proxied ? EnvHttpProxyAgent : Agent)(options);
}

/** undici gives up after 300 s of silence, which a cold model can exceed. */
export const PATIENT: Agent.Options = { headersTimeout: 0, bodyTimeout: 0 };
