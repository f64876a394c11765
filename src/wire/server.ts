import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import type { ListenOptions } from "node:net";
import { messageOf } from "../config/errors.js";
import { sha256 } from "../config/hash.js";
import { chatWriter, readChat } from "./chat.js";
import { ApiError } from "./errors.js";
import { Outlet } from "./outlet.js";
import { readResponses } from "./responses.js";
import { ResponsesWriter } from "./responses-writer.js";
import type { Exchange } from "./types.js";
import { newId } from "./writer.js";

export const BODY_LIMIT = 32 * 2 ** 20;

export type Handler = (exchange: Exchange) => Promise<void>;

export interface Server {
  /** Null on a Unix socket. */
  readonly port: number | null;
  /** Makes a key, whose requests go to the handler until it is revoked. */
  admit(handler: Handler): { readonly key: string; revoke(): void };
  /** Takes no more requests, and waits for those under way. `abort` hangs up on them. */
  close(abort?: AbortSignal): Promise<void>;
}

/** Serves both APIs on a Unix socket or a port of the loopback interface. `model` is for a request that names none. */
export async function listen(where: Pick<ListenOptions, "path" | "port">, model: string): Promise<Server> {
  // By their hash, so that the time of a look-up tells nothing about a key.
  const handlers = new Map<string, Handler>();
  const running = new Set<Promise<void>>();
  // A host's tool may run for minutes between two requests, and a connection that closes just then fails one.
  const server = createServer({ keepAliveTimeout: 0 }, (request, response) => {
    const key = /^bearer +(\S+)/i.exec(request.headers.authorization ?? "")?.[1] ?? "";
    const closed = new Promise((resolve) => response.once("close", resolve));
    const handler = server.listening ? (handlers.get(sha256(key)) ?? WRONG_KEY) : STOPPING;
    const work = Promise.all([serve(request, new Outlet(response), { handler, model }), closed]).then(() => {
      running.delete(work);
    });
    running.add(work);
  });
  await once(server.listen(where.path ? where : { ...where, host: "127.0.0.1", backlog: 2048 }), "listening");
  const address = server.address();
  return {
    port: typeof address === "string" ? null : (address?.port ?? null),
    admit(handler) {
      const key = newId("hmm-");
      handlers.set(sha256(key), handler);
      return { key, revoke: () => void handlers.delete(sha256(key)) };
    },
    async close(abort = AbortSignal.abort()) {
      server.close();
      if (abort.aborted) server.closeAllConnections();
      abort.addEventListener("abort", () => server.closeAllConnections());
      await Promise.all(running);
      server.closeAllConnections();
    },
  };
}

const WRONG_KEY = new ApiError(401, "invalid_api_key", "wrong key: send the OPENAI_API_KEY that hmm proxy printed");
const STOPPING = new ApiError(503, "proxy_stopping", "the proxy is stopping");

async function serve(
  incoming: IncomingMessage,
  outlet: Outlet,
  { handler, model }: { handler: Handler | ApiError; model: string },
): Promise<void> {
  let exchange: Exchange | undefined;
  try {
    if (handler instanceof ApiError) throw handler;
    const route = `${incoming.method} ${incoming.url?.split("?")[0]?.replace(/^(\/v1)?\/+|\/+$/g, "")}`;
    if (route === "GET models") {
      const data = [{ id: model, object: "model", created: 0, owned_by: "hmm" }];
      return outlet.send(200, JSON.stringify({ object: "list", data }));
    }
    if (route !== "POST chat/completions" && route !== "POST responses") {
      throw new ApiError(
        404,
        "not_found",
        "the proxy serves POST /v1/chat/completions, POST /v1/responses and GET /v1/models",
      );
    }
    const bytes = await readBody(incoming);
    const [body, { headers }] = [parseBody(bytes), incoming];
    const translated = route === "POST responses" ? readResponses(body) : null;
    const request = { model, ...(translated?.request ?? readChat(body)) };
    const writer = translated ? new ResponsesWriter(request, translated.tools, outlet) : chatWriter(request, outlet);
    exchange = { request, bytes: translated ? null : bytes, headers, outlet, writer };
    await handler(exchange);
  } catch (cause) {
    const error =
      cause instanceof ApiError ? cause : new ApiError(500, "proxy_error", `hmm failed: ${messageOf(cause)}`);
    if (exchange) exchange.writer.fail(error);
    else outlet.refuse(error);
  }
}

/** The rest of a body that is too large is read and dropped, since a client that is cut off would miss the answer. */
function readBody(incoming: IncomingMessage): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const refuse = (): void =>
      reject(new ApiError(413, "request_too_large", `the body is over the limit of ${BODY_LIMIT / 2 ** 20} MiB`));
    if (Number(incoming.headers["content-length"]) > BODY_LIMIT) return refuse();
    const chunks: Buffer[] = [];
    let size = 0;
    incoming.on("data", (chunk: Buffer) => {
      size += chunk.length;
      if (size <= BODY_LIMIT) chunks.push(chunk);
      else if (chunks.splice(0).length > 0) refuse();
    });
    incoming.on("end", () => resolve(Buffer.concat(chunks))).on("error", reject);
  });
}

function parseBody(bytes: Buffer): unknown {
  try {
    return JSON.parse(bytes.toString());
  } catch (error) {
    throw new ApiError(400, "invalid_json", `the body is not JSON: ${messageOf(error)}`);
  }
}
