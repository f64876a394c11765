import OpenAI, { APIError, type ClientOptions } from "openai";
import { Stream } from "openai/streaming";
import { type Dispatcher, fetch } from "undici";
import { z } from "zod";
import { dispatcherFor, PATIENT } from "../../config/dispatcher.js";
import { isRecord } from "../../config/objects.js";
import type { Profile } from "../profile.js";
import { capOf, failed, NO_TOKENS, parseJson } from "../reply.js";
import type { Actor, ChatRequest, OpenActor } from "../types.js";
import { type Address, apiKey } from "./address.js";
import { addChunk, emptyDraft, hasText } from "./draft.js";
import { classify, isUnreadableOutput } from "./faults.js";
import { replyReader } from "./message.js";

const LONGEST_TIMER_MS = 2 ** 31 - 1;

export function openEndpoint(address: Address, profile: Pick<Profile, "call_timeout_s">): OpenActor {
  const { client, dispatcher } = connect(address);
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
      for await (const chunk of await chunksOf(client, request, call)) {
        addChunk(draft, chunk);
        onChunk?.(chunk);
      }
      // The SDK ends an aborted stream quietly.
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
  return { actor, close: () => dispatcher.destroy() };
}

/** `missing` means that the server answered, but not with a list. */
export async function listModels(address: Address): Promise<string[] | { reason: string; missing: boolean }> {
  const { client, dispatcher } = connect(address);
  try {
    const listing = await client.get("/models", { signal: AbortSignal.timeout(30_000) });
    const { data } = z.object({ data: z.array(z.object({ id: z.string() })).nullable() }).parse(listing);
    return (data ?? []).map(({ id }) => id);
  } catch (error) {
    const missing =
      error instanceof z.ZodError || (error instanceof APIError && [404, 405, 501].includes(error.status));
    return { reason: classify(error, { address, cap: null, generated: false }).reason, missing };
  } finally {
    await dispatcher.destroy();
  }
}

/** The SDK discards an error body that has no `error` key, as older vLLM and FastAPI servers send. */
class Client extends OpenAI {
  protected override makeStatusError(
    status: number,
    body: object,
    text: string | undefined,
    headers: Headers,
  ): APIError {
    return super.makeStatusError(status, isRecord(body) && body.error ? body : { error: body }, text, headers);
  }
}

function connect(address: Address): { client: OpenAI; dispatcher: Dispatcher } {
  const dispatcher = dispatcherFor(address.shown, PATIENT);
  const key = apiKey();
  const client = new Client({
    baseURL: address.shown,
    defaultQuery: address.query,
    apiKey: key ?? "none",
    defaultHeaders: key ? {} : { Authorization: null },
    maxRetries: 0,
    timeout: LONGEST_TIMER_MS,
    logLevel: "off",
    fetch: fetch as unknown as ClientOptions["fetch"],
    // To follow a redirect would be a second request, which the ledger would not show.
    fetchOptions: { dispatcher, redirect: "manual" } as ClientOptions["fetchOptions"],
  });
  return { client, dispatcher };
}

async function chunksOf(client: OpenAI, request: ChatRequest, call: AbortController) {
  const body = { ...request, stream: true, stream_options: { include_usage: true } };
  const response = await client.post("/chat/completions", { body, signal: call.signal }).asResponse();
  if (response.headers.get("content-type")?.includes("event-stream")) {
    return Stream.fromSSEResponse<unknown>(response, new AbortController(), client);
  }
  const text = await response.text();
  const whole = parseJson(text);
  if (isRecord(whole) && whole.error) throw new APIError(undefined, whole.error, undefined, response.headers);
  if (isRecord(whole) && whole.choices) return [whole];
  if (whole === undefined && /^\s*(\{|$)/.test(text)) throw new Error("the reply broke off");
  throw new APIError(undefined, { code: 404, message: "its answer is not a chat completion" }, undefined, undefined);
}
