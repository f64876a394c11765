import { text } from "node:stream/consumers";
import { createParser } from "eventsource-parser";
import { z } from "zod";
import { isRecord } from "../../config/objects.js";
import { capOf, failed, NO_TOKENS, parseJson } from "../reply.js";
import type { Settings } from "../settings.js";
import type { Actor, OpenActor } from "../types.js";
import type { Address } from "./address.js";
import { connect } from "./connection.js";
import { addChunk, emptyDraft, hasText } from "./draft.js";
import { classify, isUnreadableOutput } from "./faults.js";
import { replyReader } from "./message.js";
import { ServerError } from "./server-error.js";
import type { Answer } from "./transport.js";

const STREAMED = { stream: true, stream_options: { include_usage: true } };
const listedSchema = z.object({ id: z.string(), owned_by: z.unknown().optional() });
const listingSchema = z.object({ data: z.array(listedSchema).nullable() });

export async function openEndpoint(address: Address, profile: Pick<Settings, "call_timeout_s">): Promise<OpenActor> {
  const { send, close } = await connect(address);
  const readReply = replyReader();
  // Once the server has answered under the profile's cap, a later overflow is not the cap's fault.
  let answered = false;
  const actor: Actor = async (request, { signal, onChunk }) => {
    if (signal.aborted) return failed("interrupted", "interrupted", NO_TOKENS);
    const call = new AbortController();
    const abort = (): void => call.abort();
    const timer = setTimeout(abort, profile.call_timeout_s * 1000);
    signal.addEventListener("abort", abort);
    const draft = emptyDraft();
    try {
      const body = JSON.stringify({ ...request, ...STREAMED });
      await readChunks(await send("/chat/completions", { body, signal: call.signal }), (chunk) => {
        addChunk(draft, chunk);
        onChunk?.(chunk);
      });
      // A stream without a length of its own ends quietly when it is aborted.
      call.signal.throwIfAborted();
      if (!draft.ended) throw new Error("the reply broke off");
      answered = true;
      return readReply(draft, request);
    } catch (error) {
      if (signal.aborted) return failed("interrupted", "interrupted", null);
      if (isUnreadableOutput(error)) return readReply(emptyDraft(), request);
      const cap = answered ? null : capOf(request);
      if (!call.signal.aborted) return classify(error, { address, cap, generated: hasText(draft) });
      const reason = `${address.shown} took over ${profile.call_timeout_s} s: raise call_timeout_s in the actor's profile`;
      return failed("timeout", reason, null);
    } finally {
      clearTimeout(timer);
      signal.removeEventListener("abort", abort);
    }
  };
  return { actor, close };
}

/** `missing` means that the server answered, but not with a list. */
export async function listModels(
  address: Address,
  signal = AbortSignal.timeout(30_000),
): Promise<z.infer<typeof listedSchema>[] | { reason: string; missing: boolean }> {
  const { send, close } = await connect(address);
  try {
    const listing = await textOf(await send("/models", { signal }));
    return listingSchema.parse(parseJson(listing)).data ?? [];
  } catch (error) {
    const missing =
      error instanceof z.ZodError || (error instanceof ServerError && [404, 405, 501].includes(error.status ?? 0));
    return { reason: classify(error, { address, cap: null, generated: false }).reason, missing };
  } finally {
    await close();
  }
}

async function readChunks(answer: Answer, take: (chunk: unknown) => void): Promise<void> {
  const { statusCode, headers, body } = answer;
  if (statusCode >= 300 || !headers["content-type"]?.includes("event-stream")) return take(await completionOf(answer));
  let done = false;
  const parser = createParser({
    onEvent({ data }) {
      done ||= data.startsWith("[DONE]");
      if (done) return;
      const chunk: unknown = JSON.parse(data);
      if (isRecord(chunk) && chunk.error) throw new ServerError(undefined, chunk.error, headers);
      take(chunk);
    },
  });
  const decoder = new TextDecoder();
  for await (const bytes of body) parser.feed(decoder.decode(bytes, { stream: true }));
  // Some servers end their last event with the connection.
  parser.feed("\n\n");
}

async function completionOf(answer: Answer): Promise<unknown> {
  const written = await textOf(answer);
  const whole = parseJson(written);
  if (isRecord(whole) && whole.error) throw new ServerError(undefined, whole.error, answer.headers);
  if (isRecord(whole) && whole.choices) return whole;
  if (whole === undefined && /^\s*(\{|$)/.test(written)) throw new Error("the reply broke off");
  throw new ServerError(undefined, { code: 404, message: "its answer is not a chat completion" });
}

async function textOf({ statusCode, headers, body }: Answer): Promise<string> {
  if (statusCode < 300) return text(body);
  // The status says enough where the rest breaks off.
  const written = await text(body).catch(() => "");
  const parsed = parseJson(written) ?? written;
  // Older vLLM and FastAPI servers send an error without the `error` key.
  throw new ServerError(statusCode, (isRecord(parsed) && parsed.error) || parsed, headers);
}
