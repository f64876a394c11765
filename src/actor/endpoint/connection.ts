import type { IncomingHttpHeaders, IncomingMessage } from "node:http";
import type { Readable } from "node:stream";
import { isProxied } from "../../config/proxied.js";
import { VERSION } from "../../config/version.js";
import { type Address, apiKey } from "./address.js";

export interface Answer {
  readonly statusCode: number;
  readonly headers: IncomingHttpHeaders;
  readonly body: Readable;
}

/** Makes exactly one request. To follow a redirect would be a second, which the ledger would not show. */
export interface Connection {
  /** Posts `body` if there is one. */
  send(path: string, options: { readonly body?: string; readonly signal: AbortSignal }): Promise<Answer>;
  close(): Promise<void>;
}

interface Sending {
  readonly method: "GET" | "POST";
  readonly headers: Readonly<Record<string, string>>;
  readonly body?: string;
  readonly signal: AbortSignal;
}

interface Transport {
  request(url: URL, sending: Sending): Promise<Answer>;
  close(): Promise<void>;
}

/** Below the 5 s after which vLLM and llama-server close an idle connection, perhaps just as a request sets out. */
const IDLE_MS = 4000;
const CONNECT_MS = 10_000;

export async function connect(address: Address): Promise<Connection> {
  const key = apiKey();
  const { OPENAI_ORG_ID: organization, OPENAI_PROJECT_ID: project } = process.env;
  const headers = {
    accept: "application/json",
    "content-type": "application/json",
    "user-agent": `hmm/${VERSION}`,
    ...(key && { authorization: `Bearer ${key}` }),
    ...(organization && { "openai-organization": organization }),
    ...(project && { "openai-project": project }),
  };
  const { request, close } = await (isProxied(address.shown) ? throughProxy : direct)(address.shown);
  const send: Connection["send"] = (path, { body, signal }) => {
    const url = new URL(address.shown + path);
    url.search = String(new URLSearchParams(address.query));
    return request(url, { method: body === undefined ? "GET" : "POST", headers, body, signal });
  };
  return { send, close };
}

/** Node's own client knows no proxies, but takes 40 MB less than undici and is ready sooner. */
async function direct(base: string): Promise<Transport> {
  const http = await (base.startsWith("https:") ? import("node:https") : import("node:http"));
  const agent = new http.Agent({ keepAlive: true, timeout: IDLE_MS, maxFreeSockets: Infinity });
  const request: Transport["request"] = (url, { body, ...options }) =>
    new Promise((resolve, reject) => {
      const answered = (response: IncomingMessage): void =>
        resolve({ statusCode: response.statusCode ?? 0, headers: response.headers, body: response });
      const sent = http.request(url, { ...options, agent, timeout: CONNECT_MS }, answered);
      sent.on("error", reject).end(body);
      sent.on("timeout", () => {
        if (sent.socket?.connecting) sent.destroy(Object.assign(new Error("ETIMEDOUT"), { syscall: "connect" }));
      });
    });
  return { request, close: async () => agent.destroy() };
}

async function throughProxy(base: string): Promise<Transport> {
  const { dispatcherFor, PATIENT } = await import("../../config/dispatcher.js");
  const dispatcher = dispatcherFor(base, PATIENT);
  return {
    request: ({ origin, pathname, search }, sending) =>
      dispatcher.request({ origin, path: pathname + search, ...sending }),
    close: () => dispatcher.destroy(),
  };
}
