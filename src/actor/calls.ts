import type { Purpose } from "../ledger/events.js";
import type { Journal } from "../ledger/writer.js";
import { isAllText } from "./content.js";
import { capOf, failed, NO_TOKENS } from "./reply.js";
import type { ChatRequest, Message, Reply } from "./types.js";

export interface Recorded {
  readonly call: number;
  readonly reply: Reply;
  /** Its cost, or its bound when the cost is unknown. */
  readonly tokens: number;
}

export type Recorder = (
  sent: { readonly body: ChatRequest; readonly bytes: number },
  label: { readonly request: number; readonly purpose: Purpose },
  send: (call: number) => Promise<Reply>,
) => Promise<Recorded>;

/** Numbers the calls of one attempt, and records each before it is sent and again when it ends. */
export function recordCalls(journal: Journal): Recorder {
  let calls = 0;
  return async ({ body, bytes }, { request, purpose }, send) => {
    const cap = capOf(body);
    // An image can cost more tokens than it has bytes.
    const bound =
      cap === null || !isAllText(body)
        ? null
        : bytes + cap * (typeof body.n === "number" ? Math.max(1, Math.ceil(body.n)) : 1);
    const stored = storeRequest(journal, body);
    const call = ++calls;
    journal.record({ type: "call", call, request, purpose, bound, body: stored });
    const booked = journal.confirm ? await journal.confirm() : true;
    const started = performance.now();
    const reply = booked ? await send(call) : failed("interrupted", "interrupted", NO_TOKENS);
    const ms = Math.round(performance.now() - started);
    const { usage } = reply;
    const ending =
      reply.kind === "answered"
        ? { fault: null, cut_off: reply.cutOff, message: journal.store(reply.message) }
        : { fault: reply.fault, cut_off: false, message: null };
    journal.record({ type: "reply", call, usage, ms, ...ending });
    return { call, reply, tokens: usage ? usage.input + usage.output : (bound ?? bytes) };
  };
}

/** What repeats from call to call is stored by itself, and so only once: the tools, each message, each image. */
function storeRequest({ store }: Journal, body: ChatRequest): string {
  const withoutImages = (message: Message): object => {
    if (!Array.isArray(message.content)) return message;
    const content = message.content.map((part) =>
      part?.type === "image_url" ? { type: "stored", hash: store(part) } : part,
    );
    return { ...message, content };
  };
  const messages = body.messages.map((message) => store(withoutImages(message)));
  return store({ ...body, messages, ...(body.tools && { tools: store(body.tools) }) });
}
