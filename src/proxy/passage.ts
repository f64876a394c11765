import { isDeepStrictEqual } from "node:util";
import { type Address, withoutSecrets } from "../actor/endpoint/address.js";
import type { Label } from "../actor/meter.js";
import { NO_TOKENS } from "../actor/reply.js";
import type { AssistantMessage, ChatRequest, Failed, Reply } from "../actor/types.js";
import { isRecord } from "../config/objects.js";
import { withThinkingField } from "../hosts/turn.js";
import { asksForUsage } from "../wire/chat.js";
import { ApiError } from "../wire/errors.js";
import type { Exchange } from "../wire/types.js";
import { keepAlive } from "../wire/writer.js";
import type { Listener, Rest, Upstream } from "./upstream.js";

export interface Route {
  readonly upstream: Upstream;
  readonly address: Address;
}

/** The way of one request through the proxy: the calls made for it, and what its client gets to see of them. */
export class Passage {
  /** The latest call's reply. A request that a graph answers has none. */
  reply: Reply | null = null;
  #rest: Rest = {};
  /** The call is the client's own request, so its answer goes back byte for byte. */
  #verbatim = false;
  #stopPulse: (() => void) | null = null;

  /** `live` says that what the actor writes in answer to this request is what the client will be given. */
  constructor(
    private readonly exchange: Exchange,
    private readonly route: Route,
    private readonly live: boolean,
  ) {}

  /** The ids under which the client has seen the reply's tool calls, if it has. */
  get seenIds(): string[] | undefined {
    if (!this.#verbatim || this.reply?.kind !== "answered") return undefined;
    return this.reply.message.tool_calls?.map(({ id }) => id);
  }

  /** What goes to the endpoint for a request of the arm's, and the function that sends it. */
  prepare(asked: ChatRequest, { purpose }: Label): { body: ChatRequest; bytes: number; send(): Promise<Reply> } {
    const { request: own, bytes, headers, outlet } = this.exchange;
    const unchanged = isDeepStrictEqual(asked, own);
    const live = this.live && purpose !== "select";
    const verbatim = live && unchanged && bytes !== null;
    const request = withUsage(
      unchanged ? own : { model: own.model, ...asked, messages: withThinkingField(asked.messages) },
    );
    const body = verbatim ? ownBytes(bytes, own, request) : serialized(request);
    const listener = verbatim ? this.#copying() : this.#showing(live && own.stream === true);
    const send = async (): Promise<Reply> => {
      [this.#rest, this.#verbatim] = [{}, verbatim];
      const sending = { request, body, headers, listener, verbatim, onHangUp: outlet.onHangUp.bind(outlet) };
      this.reply = await this.route.upstream.send(sending, this.#rest).finally(() => this.#stopPulse?.());
      return this.reply;
    };
    return { body: request, bytes: body.length, send };
  }

  /** Ends the answer. Until now its end is held back, so a client that has all of it finds it in the ledger. */
  finish(message: AssistantMessage): void {
    const { outlet, writer } = this.exchange;
    const { whole } = this.#rest;
    const answered = this.reply?.kind === "answered" ? this.reply : null;
    if (!this.#verbatim)
      writer.finish({ message, usage: answered?.usage ?? NO_TOKENS, cutOff: answered?.cutOff ?? false });
    else if (whole) outlet.send(whole.status, whole.body, whole.headers);
    else {
      outlet.event("[DONE]");
      outlet.end();
    }
  }

  /** The endpoint's own error reaches the client, which knows best whether to wait, shorten its history or give up. */
  fail({ fault, reason }: Failed): void {
    const { outlet, writer } = this.exchange;
    const { whole, error } = this.#rest;
    const hidden = (text: string): string => withoutSecrets(text, this.route.address);
    if (whole && whole.status >= 400 && !outlet.streaming) outlet.send(whole.status, hidden(whole.body), whole.headers);
    else if (error && this.#verbatim) {
      outlet.event(hidden(error));
      outlet.end();
    } else if (fault === "overflow") writer.fail(new ApiError(400, "context_length_exceeded", reason));
    else
      writer.fail(
        new ApiError({ timeout: 504, rate_limited: 429 }[fault as string] ?? 502, `upstream_${fault}`, reason),
      );
  }

  #copying(): Listener {
    const { outlet, request } = this.exchange;
    // A client that did not ask for usage may not expect a chunk without a choice.
    const unasked = (chunk: unknown): boolean =>
      !asksForUsage(request) && isRecord(chunk) && !!chunk.usage && isDeepStrictEqual(chunk.choices ?? [], []);
    return {
      opened: (headers) => outlet.open(headers),
      chunk: (data, parsed) => void (unasked(parsed) || outlet.event(data)),
      comment: (text) => outlet.comment(text),
    };
  }

  /** Text is shown as it comes. Tool calls are held back, since they may carry a graph. */
  #showing(shown: boolean): Listener {
    const { writer } = this.exchange;
    return {
      opened: () => {
        this.#stopPulse = keepAlive(writer);
      },
      chunk(_data, _parsed, { content, reasoning, reasoningName }) {
        if (shown && reasoning) writer.text(reasoningName, reasoning);
        if (shown && content) writer.text("content", content);
      },
      comment() {},
    };
  }
}

function withUsage(request: ChatRequest): ChatRequest {
  if (!request.stream || asksForUsage(request)) return request;
  const given = isRecord(request.stream_options) ? request.stream_options : {};
  return { ...request, stream_options: { ...given, include_usage: true } };
}

/** To write a request anew would round a 64-bit seed, so the ask for usage is added to its bytes. */
function ownBytes(bytes: Buffer, own: ChatRequest, sent: ChatRequest): Buffer {
  if (sent === own) return bytes;
  if ("stream_options" in own) return serialized(sent);
  const ask = `,"stream_options":${JSON.stringify(sent.stream_options)}}`;
  return Buffer.concat([bytes.subarray(0, bytes.lastIndexOf("}")), Buffer.from(ask)]);
}

function serialized(request: ChatRequest): Buffer {
  return Buffer.from(JSON.stringify(request));
}
