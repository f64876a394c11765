import type { IncomingHttpHeaders, IncomingMessage } from "node:http";
import type { Readable } from "node:stream";
import { isProxied } from "../../config/proxied.js";

export interface Answer {
  readonly statusCode: number;
  readonly headers: IncomingHttpHeaders;
  readonly body: Readable;
}

interface Sending {
  readonly method: "GET" | "POST";
  readonly headers: Readonly<Record<string, string>>;
  readonly body?: string | Buffer;
  readonly signal: AbortSignal;
}

export interface Transport {
  request(url: URL, sending: Sending): Promise<Answer>;
  close(): Promise<void>;
}

/** Below the 5 s after which vLLM and llama-server close an idle connection, perhaps just as a request sets out. */
const IDLE_MS = 4000;
const CONNECT_MS = 10_000;

/** The connections to an endpoint, for the actor and the proxy alike. */
export function openTransport(base: string): Promise<Transport> {
  return isProxied(base) ? throughProxy(base) : direct(base);
}

/** Node's own client knows no proxies, but takes 40 MB less than undici and is ready sooner. */
async function direct(base: string): Promise<Transport> {
  const http = await (base.startsWith("https:") ? import("node:https") : import("node:http"));
  const agent = new http.Agent({ keepAlive: true, timeout: IDLE_MS, maxFreeSockets: Infinity });
  const request: Transport["request"] = (url, { body, ...options }) =>
    new Promise((resolve, reject) => {
      const answered = (response: IncomingMessage): void => {
        // llama-server offers to keep a connection, but closes it after a stream: a prompt next call would be lost.
        if (response.headers.server === "llama.cpp") sent.shouldKeepAlive = false;
        resolve({ statusCode: response.statusCode ?? 0, headers: response.headers, body: response });
      };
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
