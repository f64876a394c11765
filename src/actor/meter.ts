import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { merge } from "../config/objects.js";
import type { Purpose } from "../ledger/events.js";
import type { Journal } from "../ledger/writer.js";
import { recordCalls } from "./calls.js";
import { watchForDrops } from "./dropped.js";
import type { Profile } from "./profile.js";
import type { Actor, Answered, AssistantMessage, ChatRequest, Failed, Halt, Reply } from "./types.js";

export interface Label {
  /** The host's request that this call serves. */
  readonly request: number;
  readonly purpose: Purpose;
  /** Switches thinking on or off, where the profile says how. */
  readonly think?: boolean;
}

export type Metered =
  | { readonly kind: "answered"; readonly call: number; readonly message: AssistantMessage; readonly cutOff: boolean }
  | { readonly kind: "overflow" }
  | Halt;

export type Meter = (request: ChatRequest, label: Label) => Promise<Metered>;

export interface MeterOptions {
  readonly actor: Actor;
  readonly profile: Profile;
  readonly journal: Journal;
  readonly seed: number;
  readonly signal: AbortSignal;
  /** Gets the cost of each call, or its bound when the cost is unknown. */
  readonly onUsage?: (tokens: number) => void;
  readonly onServer?: (server: Answered["server"]) => void;
}

/** No connection to one of these is an outage. To any other, it is a wrong address. */
const reached = new WeakSet<Actor>();

const INTERRUPTED: Halt = { kind: "halt", reason: "interrupted", wrongSetup: false };

/** The one way to the actor for an attempt at an episode: it records every call, and it alone retries. */
export function openMeter(options: MeterOptions): Meter {
  const { actor, profile, seed, signal } = options;
  // Every call under way listens to the one signal of its run, and Node warns at eleven.
  setMaxListeners(0, signal);
  const send = recordedCalls(options);
  return async (request, label) => {
    const body = bodyFor(profile, request, { seed, think: label.think });
    let deadline: number | undefined;
    for (let failures = 0; !signal.aborted; failures++) {
      const { call, reply } = await send(body, label);
      if (reply.kind === "answered") return { kind: "answered", call, message: reply.message, cutOff: reply.cutOff };
      if (reply.fault === "overflow") return { kind: "overflow" };
      if (reply.fault === "interrupted") break;
      if (isWrongSetup(reply, actor))
        return { kind: "halt", reason: reply.reason, wrongSetup: true, fault: reply.fault };
      deadline ??= performance.now() + profile.retry_budget_s * 1000;
      const waitMs = Math.max(reply.retryAfterMs ?? 0, Math.min(500 * 2 ** failures, 30_000));
      const spent = reply.fault !== "rate_limited" && failures >= profile.retries;
      if (spent || performance.now() + waitMs > deadline) return gaveUp(reply, failures + 1);
      await sleep(waitMs, null, { signal }).catch(() => null);
    }
    return INTERRUPTED;
  };
}

/** The request as it goes to the actor: the profile's settings, and over them the request's own. */
export function bodyFor(profile: Profile, request: ChatRequest, call: { seed: number; think?: boolean }): ChatRequest {
  const { model, sampling, max_tokens, max_tokens_field, send_seed, extra_body, thinking } = profile;
  // Servers read a seed as 32 bits, some of them signed, and a negative one as "random".
  const base = {
    model,
    ...sampling,
    [max_tokens_field]: max_tokens,
    ...(send_seed && { seed: call.seed & 0x7fffffff }),
  };
  const mode = call.think === undefined ? undefined : thinking?.[call.think ? "on" : "off"];
  return [extra_body, mode, request].reduce(merge, base) as ChatRequest;
}

function recordedCalls({ actor, journal, signal, onUsage, onServer }: MeterOptions) {
  const [record, checkForDrop] = [recordCalls(journal), watchForDrops()];
  return async (body: ChatRequest, label: Label): Promise<{ call: number; reply: Reply }> => {
    const bytes = Buffer.byteLength(JSON.stringify(body));
    const { call, reply, tokens } = await record({ body, bytes }, label, async (call) => {
      const given = await actor(body, { signal });
      return given.kind === "answered" ? (checkForDrop(body, given.usage) ?? withIds(given, body, call)) : given;
    });
    if (reply.kind === "answered" || reply.fault !== "unreachable") reached.add(actor);
    onUsage?.(tokens);
    if (reply.kind === "answered") onServer?.(reply.server);
    return { call, reply };
  };
}

/** Some servers give no id to a tool call, or the same id to all. */
function withIds(reply: Answered, { messages }: ChatRequest, call: number): Answered {
  if (!reply.message.tool_calls) return reply;
  const taken = new Set(["", ...messages.map((message) => (message.role === "tool" ? message.tool_call_id : ""))]);
  const tool_calls = reply.message.tool_calls.map((toolCall, index) => {
    const id = taken.has(toolCall.id) ? `hmm_${call}_${index}` : toolCall.id;
    taken.add(id);
    return { ...toolCall, id };
  });
  return { ...reply, message: { ...reply.message, tool_calls } };
}

function isWrongSetup({ fault }: Failed, actor: Actor): boolean {
  if (fault === "unreachable") return !reached.has(actor);
  return fault === "rejected" || fault === "unparsed_tools" || fault === "prompt_dropped";
}

function gaveUp({ reason, fault, retryAfterMs }: Failed, calls: number): Halt {
  const asked = retryAfterMs ? `; it asks for a wait of ${Math.ceil(retryAfterMs / 1000)} s` : "";
  return { kind: "halt", reason: `${reason} (gave up after call ${calls}${asked})`, wrongSetup: false, fault };
}
