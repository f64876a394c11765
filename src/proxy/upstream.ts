import type { IncomingHttpHeaders } from "node:http";
import { text } from "node:stream/consumers";
import { createParser } from "eventsource-parser";
import { type Address, apiKey } from "../actor/endpoint/address.js";
import { addChunk, type Draft, emptyDraft, hasText, type Piece } from "../actor/endpoint/draft.js";
import { classify } from "../actor/endpoint/faults.js";
import { replyReader } from "../actor/endpoint/message.js";
import { ServerError } from "../actor/endpoint/server-error.js";
import { type Answer, openTransport } from "../actor/endpoint/transport.js";
import { failed, NO_TOKENS, parseJson } from "../actor/reply.js";
import type { ChatRequest, Reply } from "../actor/types.js";
import { isRecord } from "../config/objects.js";

export type Headers = Record<string, string>;

/** Hears a stream as it arrives. */
export interface Listener {
  opened(headers: Headers): void;
  chunk(data: string, parsed: unknown, piece: Piece): void;
  comment(text: string): void;
}

export interface Sending {
  readonly request: ChatRequest;
  readonly body: Buffer;
  readonly headers: IncomingHttpHeaders;
  readonly listener: Listener;
  /** The reply goes to the client as it came, so a part that hmm cannot read is no fault. */
  readonly verbatim: boolean;
  onHangUp(listener: () => void): void;
}

/** What came besides chunks: an answer that is no stream, or the error that ended one. */
export interface Rest {
  whole?: { readonly status: number; readonly headers: Headers; readonly body: string };
  error?: string;
}

export interface Upstream {
  /** Makes exactly one physical request. Retrying is the client's business. */
  send(sending: Sending, rest: Rest): Promise<Reply>;
  close(): Promise<void>;
}

const NOT_FORWARDED =
  /^(host|connection|keep-alive|te|trailer|transfer-encoding|upgrade|expect|cookie|accept-encoding|(x-)?api-key|authorization|(content|proxy)-.*)$/;
const PASSED_BACK = /^(content-type|retry-after(-ms)?|x-should-retry|(x-)?request-id|x-ratelimit-.*)$/;
/** How long the usage of a finished reply is awaited once its client has left. */
const USAGE_GRACE_MS = 5000;

/** Unlike the actor's own client, this keeps the status, the headers and the bytes of what passes through. */
export async function openUpstream(address: Address, timeoutS: number): Promise<Upstream> {
  const { request, close } = await openTransport(address.shown);
  const url = new URL(`${address.shown}/chat/completions`);
  url.search = String(new URLSearchParams(address.query));
  const key = apiKey();
  const own = { "content-type": "application/json", ...(key && { authorization: `Bearer ${key}` }) };
  const readReply = replyReader();

  const send: Upstream["send"] = async (sending, rest) => {
    const [call, draft] = [new AbortController(), emptyDraft()];
    let timer = setTimeout(() => call.abort(), timeoutS * 1000);
    let left = false;
    sending.onHangUp(() => {
      left = true;
      clearTimeout(timer);
      timer = setTimeout(() => call.abort(), draft.finish ? USAGE_GRACE_MS : 0).unref();
    });
    try {
      if (left) return failed("interrupted", "the client hung up", NO_TOKENS);
      const headers = { ...picked(sending.headers, (name) => !NOT_FORWARDED.test(name)), ...own };
      const response = await request(url, { method: "POST", headers, body: sending.body, signal: call.signal });
      await read(response, { sending, draft, rest });
      call.signal.throwIfAborted();
      if (!draft.ended) throw new Error("the reply broke off");
      // Without the tools, a call that the server left in the text stays text, as it would without the proxy.
      return readReply(draft, { ...sending.request, tools: undefined });
    } catch (error) {
      if (left) return failed("interrupted", "the client hung up", draft.finish ? draft.usage : null);
      if (call.signal.aborted) return failed("timeout", `${address.shown} took over ${timeoutS} s`, null);
      return classify(error, { address, cap: null, generated: hasText(draft) });
    } finally {
      clearTimeout(timer);
    }
  };
  return { send, close };
}

async function read(
  { statusCode: status, headers: given, body }: Answer,
  { sending, draft, rest }: { sending: Sending; draft: Draft; rest: Rest },
): Promise<void> {
  const { listener, verbatim } = sending;
  const headers = picked(given, (name) => PASSED_BACK.test(name));
  if (status !== 200 || !headers["content-type"]?.includes("event-stream")) {
    rest.whole = { status, headers, body: await text(body) };
    const parsed = parseJson(rest.whole.body);
    const error = isRecord(parsed) ? parsed.error : undefined;
    if (status !== 200 || error) {
      const said = { message: rest.whole.body, ...(isRecord(error) && error) };
      throw new ServerError(status === 200 ? undefined : status, said);
    }
    return void take(draft, parsed, verbatim);
  }
  listener.opened(headers);
  let over = false;
  const parser = createParser({
    onComment: listener.comment,
    onEvent({ data }) {
      if (data.startsWith("[DONE]")) return void Object.assign(draft, { ended: true });
      const parsed = parseJson(data);
      if (over && parsed === undefined) return;
      if (!isRecord(parsed) || !parsed.error) return listener.chunk(data, parsed, take(draft, parsed, verbatim));
      rest.error = data;
      throw new ServerError(undefined, parsed.error);
    },
  });
  const decoder = new TextDecoder();
  for await (const bytes of body) parser.feed(decoder.decode(bytes, { stream: true }));
  // Some servers end their last event with the connection. One that is only half there is not passed on.
  over = true;
  parser.feed("\n\n");
}

function take(draft: Draft, chunk: unknown, verbatim: boolean): Piece {
  try {
    return addChunk(draft, chunk);
  } catch (error) {
    if (!verbatim) throw error;
    const { usage, choices } = isRecord(chunk) ? chunk : ({} as Record<string, unknown>);
    const [choice] = Array.isArray(choices) ? choices : [];
    const finish_reason = typeof choice?.finish_reason === "string" ? choice.finish_reason : null;
    return addChunk(draft, { usage, choices: [{ finish_reason }] });
  }
}

function picked(headers: IncomingHttpHeaders, wanted: (name: string) => boolean): Headers {
  return Object.fromEntries(
    Object.entries(headers).flatMap(([name, value]) => (wanted(name) ? [[name, String(value)]] : [])),
  );
}
