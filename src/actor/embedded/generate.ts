import type { LlamaGrammarEvaluationState, LlamaModel, Token } from "node-llama-cpp";
import { z } from "zod";
import type { ChatRequest } from "../types.js";
import type { Primed } from "./slots.js";

export interface Generated {
  readonly text: string;
  /** As llama-server counts: with the token that ended the reply, or completed a stop string. */
  readonly tokens: number;
  readonly cutOff: boolean;
}

/** The defaults are llama-server's. */
const samplingSchema = z.object({
  temperature: z.number().default(0.8),
  top_p: z.number().default(0.95),
  top_k: z.int().default(40),
  min_p: z.number().default(0.05),
  presence_penalty: z.number().default(0),
  frequency_penalty: z.number().default(0),
  seed: z.int().optional(),
  grammar: z.string().optional(),
});
const PENALTY_WINDOW = 64;

export async function generate(
  { sequence, rest }: Primed,
  request: ChatRequest,
  { limit, signal }: { limit: number; signal: AbortSignal },
): Promise<Generated> {
  const { model } = sequence;
  const sampling = samplingSchema.parse(request);
  const { temperature, top_p: topP, top_k: topK, min_p: minP, seed } = sampling;
  const { presence_penalty: presencePenalty, frequency_penalty: frequencyPenalty } = sampling;
  const written: Token[] = [];
  const punishTokens = (): Token[] => written.slice(-PENALTY_WINDOW);
  const repeatPenalty =
    presencePenalty || frequencyPenalty ? { punishTokens, penalty: 1, presencePenalty, frequencyPenalty } : undefined;
  const stops = [request.stop ?? []].flat().filter((stop) => stop !== "");
  // A token holds at least one byte, so a stop string lies within this many of the latest.
  const reach = Math.max(0, ...stops.map((stop) => Buffer.byteLength(stop))) + 1;
  for await (const token of sequence.evaluate(rest, {
    temperature,
    topP,
    topK,
    minP,
    seed,
    repeatPenalty,
    grammarEvaluationState: sampling.grammar === undefined ? undefined : await follow(sampling.grammar, model),
    yieldEogToken: true,
  })) {
    signal.throwIfAborted();
    if (model.isEogToken(token)) return { text: model.detokenize(written), tokens: written.length + 1, cutOff: false };
    written.push(token);
    const tail = model.detokenize(written.slice(-reach));
    if (written.length >= limit || stops.some((stop) => tail.includes(stop))) break;
  }
  const text = model.detokenize(written);
  const ends = stops.map((stop) => text.indexOf(stop)).filter((at) => at >= 0);
  return { text: text.slice(0, Math.min(...ends)), tokens: written.length, cutOff: ends.length === 0 };
}

async function follow(grammar: string, model: LlamaModel): Promise<LlamaGrammarEvaluationState> {
  const { LlamaGrammarEvaluationState } = await import("node-llama-cpp");
  return new LlamaGrammarEvaluationState({ model, grammar: await model.llama.createGrammar({ grammar }) });
}
