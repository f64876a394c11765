import type { LlamaModel } from "node-llama-cpp";
import pLimit from "p-limit";
import { messageOf, UsageError } from "../../config/errors.js";
import type { Profile } from "../profile.js";
import { capOf, failed, NO_TOKENS } from "../reply.js";
import type { Actor, Answered, OpenActor } from "../types.js";
import { ensureGguf } from "./cache.js";
import { generate } from "./generate.js";
import { loadLlama } from "./library.js";
import { readMarkup } from "./markup.js";
import { withRecall } from "./recall.js";
import { openSlots } from "./slots.js";
import type { Weights } from "./weights.js";

/** Each slot holds a whole context in memory, so a long context gets fewer. */
const SLOT_TOKENS = 32_768;
const MOST_SLOTS = 4;

export async function openEmbedded(weights: Weights, profile: Profile): Promise<OpenActor> {
  const llama = await loadLlama();
  try {
    const { path, sha256 } = await ensureGguf(weights);
    const model = await llama.loadModel({ modelPath: path });
    const version = `llama.cpp ${llama.llamaCppRelease.release}, GGUF sha256 ${sha256}`;
    const actor = withRecall(await actorFor(model, profile, { model: weights.name, version }));
    const queue = pLimit(1);
    return { actor: (request, options) => queue(actor, request, options), close: () => queue(() => llama.dispose()) };
  } catch (error) {
    await llama.dispose();
    throw error instanceof UsageError ? error : new UsageError(`cannot load ${weights.name}: ${firstLine(error)}`);
  }
}

async function actorFor(model: LlamaModel, profile: Profile, server: Answered["server"]): Promise<Actor> {
  const template = model.fileInfo.metadata.tokenizer.chat_template;
  if (!template) throw new UsageError(`${profile.model} has no chat template: use an instruction-tuned model`);
  const noTools = template.includes("<tool_call>") ? null : `${profile.model} cannot call tools: use --dialect text`;
  if (noTools && profile.dialect === "tools") throw new UsageError(noTools);
  const writePrompt = (await import("./prompt.js")).promptWriter(model, template);
  const contextSize = Math.min(profile.context, model.trainContextSize);
  const sequences = Math.max(1, Math.min(MOST_SLOTS, Math.floor(SLOT_TOKENS / contextSize)));
  const prime = openSlots(await model.createContext({ contextSize, sequences, threads: model.llama.maxThreads }));

  return async (request, { signal }) => {
    const tools = request.tools ?? [];
    if (signal.aborted) return failed("interrupted", "interrupted", NO_TOKENS);
    if (noTools && tools.length > 0) return failed("rejected", noTools, NO_TOKENS);
    try {
      const prompt = writePrompt(request);
      const input = prompt.tokens.length;
      // At the last place of its context, node-llama-cpp would drop the front of the prompt to make room.
      const room = contextSize - 1 - input;
      if (room < 1) return failed("overflow", `${input} tokens exceed the context of ${contextSize}`, NO_TOKENS);
      const primed = await prime(prompt.tokens, signal);
      const limit = Math.min(room, capOf(request) ?? room);
      const { text, tokens, cutOff } = await generate(primed, request, { limit, signal });
      const usage = { input, output: tokens, cached: primed.cached, reasoning: null };
      return { kind: "answered", message: readMarkup(text, tools, prompt.thinking), usage, cutOff, server };
    } catch (error) {
      if (signal.aborted) return failed("interrupted", "interrupted", null);
      return failed("rejected", `${profile.model} failed: ${firstLine(error)}`, null);
    }
  };
}

function firstLine(error: unknown): string {
  return messageOf(error).split("\n")[0] ?? "";
}
