import { z } from "zod";
import type { Usage } from "../../ledger/events.js";

/** A reply, as far as it has come. */
export interface Draft {
  content: string;
  reasoning: string;
  reasoningName: "reasoning" | "reasoning_content";
  calls: Map<number, { id: string; name: string; arguments: string }>;
  finish: string | null;
  /** The server has said that the reply is whole. */
  ended: boolean;
  usage: Usage | null;
  model: string | null;
  version: string | null;
}

/** The words that one chunk added. */
export type Piece = Pick<Draft, "content" | "reasoning" | "reasoningName">;

const text = z.string().nullish();
const count = z.int().nonnegative();
const detail = count.nullish().catch(null);

const usageSchema = z.object({
  prompt_tokens: count,
  completion_tokens: count,
  total_tokens: detail,
  prompt_tokens_details: z.object({ cached_tokens: detail }).nullish().catch(null),
  completion_tokens_details: z.object({ reasoning_tokens: detail }).nullish().catch(null),
  prompt_cache_hit_tokens: detail,
});

const toolCallSchema = z.object({
  index: count.nullish(),
  id: text,
  function: z.object({ name: text, arguments: z.unknown().optional() }).nullish(),
});

const partSchema = z
  .object({ content: text, reasoning: text, reasoning_content: text, tool_calls: z.array(toolCallSchema).nullish() })
  .nullish();

const chunkSchema = z.object({
  model: text.catch(null),
  system_fingerprint: text.catch(null),
  choices: z.array(z.object({ delta: partSchema, message: partSchema, finish_reason: text })).nullish(),
  usage: usageSchema.nullish().catch(null),
});

export function emptyDraft(): Draft {
  const unknown = { finish: null, usage: null, model: null, version: null };
  return { content: "", reasoning: "", reasoningName: "reasoning_content", calls: new Map(), ended: false, ...unknown };
}

export function hasText({ content, reasoning, calls }: Draft): boolean {
  return content !== "" || reasoning !== "" || calls.size > 0;
}

/** Takes a chunk of a stream, or the whole completion of a server that does not stream. */
export function addChunk(draft: Draft, chunk: unknown): Piece {
  const parsed = chunkSchema.safeParse(chunk);
  if (!parsed.success) throw new Error(`the reply is unreadable at "${parsed.error.issues[0]?.path.join(".")}"`);
  const { model, system_fingerprint, choices, usage } = parsed.data;
  draft.model = model || draft.model;
  draft.version = system_fingerprint || draft.version;
  // No prompt has zero tokens: that is a gateway's way to say that it does not know.
  if (usage?.prompt_tokens) draft.usage = usageOf(usage);
  const choice = choices?.[0];
  if (choice?.finish_reason === "error" || choice?.finish_reason === "abort") throw new Error("the reply broke off");
  draft.finish = choice?.finish_reason || draft.finish;
  draft.ended ||= Boolean(choice ? choice.finish_reason || (choice.message && !choice.delta) : usage && draft.content);
  const part = choice?.delta ?? choice?.message;
  // vLLM has sent the same thinking under both names.
  const [content, reasoning] = [part?.content ?? "", part?.reasoning || part?.reasoning_content || ""];
  draft.content += content;
  draft.reasoning += reasoning;
  if (part?.reasoning) draft.reasoningName = "reasoning";
  for (const call of part?.tool_calls ?? []) addCall(draft.calls, call);
  return { content, reasoning, reasoningName: draft.reasoningName };
}

function addCall(calls: Draft["calls"], { index, id, function: piece }: z.infer<typeof toolCallSchema>): void {
  const at = index ?? (piece?.name ? calls.size : calls.size - 1);
  const known = calls.get(at) ?? { id: "", name: "", arguments: "" };
  const args = piece?.arguments ?? "";
  // DashScope repeats `id` as "" on later chunks.
  calls.set(at, {
    id: known.id || id || "",
    name: known.name || piece?.name || "",
    arguments: known.arguments + (typeof args === "string" ? args : JSON.stringify(args)),
  });
}

function usageOf(usage: z.infer<typeof usageSchema>): Usage {
  const { prompt_tokens: input, completion_tokens: completion } = usage;
  const cached = usage.prompt_tokens_details?.cached_tokens ?? usage.prompt_cache_hit_tokens ?? null;
  const reasoning = usage.completion_tokens_details?.reasoning_tokens ?? null;
  // A total that adds reasoning on top shows a server that leaves it out of completion_tokens.
  const output =
    reasoning && usage.total_tokens === input + completion + reasoning ? completion + reasoning : completion;
  return { input, output, cached: partOf(cached, input), reasoning: partOf(reasoning, output) };
}

function partOf(part: number | null, whole: number): number | null {
  return part !== null && part <= whole ? part : null;
}
