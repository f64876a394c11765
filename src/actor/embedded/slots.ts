import type { LlamaContext, LlamaContextSequence, Token } from "node-llama-cpp";

/**
 * llama.cpp's arithmetic depends on how tokens are batched. So a prompt is always read in the same steps, and only
 * whole steps of an earlier prompt are reused: the reply is then the same whatever came before.
 */
const STEP = 32;

interface Slot {
  readonly sequence: LlamaContextSequence;
  /** The whole steps that the sequence holds. */
  held: readonly Token[];
}

export interface Primed {
  readonly sequence: LlamaContextSequence;
  /** The end of the prompt, still to be read. */
  readonly rest: Token[];
  readonly cached: number;
}

/** Keeps the prompts last read, one in each sequence, and gives the function that reads a new one. */
export function openSlots(context: LlamaContext): (prompt: Token[], signal: AbortSignal) => Promise<Primed> {
  let slots: Slot[] = Array.from({ length: context.totalSequences }, () => ({
    sequence: context.getSequence(),
    held: [],
  }));
  return async (prompt, signal) => {
    const steps = prompt.slice(0, wholeSteps(prompt.length - 1));
    const slot = choose(slots, steps);
    slots = [...slots.filter((other) => other !== slot), slot];
    const { sequence } = slot;
    // A model with recurrent layers, as Qwen3.5 is, cannot be wound back to the end of a prefix.
    const cached = sequence.needsCheckpoints ? 0 : shared(slot, steps);
    slot.held = steps.slice(0, cached);
    await sequence.eraseContextTokenRanges([{ start: cached, end: sequence.nextTokenIndex }]);
    for (let at = cached; at < steps.length; at += STEP) {
      signal.throwIfAborted();
      await sequence.evaluateWithoutGeneratingNewTokens(steps.slice(at, at + STEP));
    }
    slot.held = steps;
    return { sequence, rest: prompt.slice(steps.length), cached };
  };
}

/** The slot that shares most. For a small share, the one longest unused, so that a useful prefix is not given up. */
function choose(slots: readonly Slot[], steps: readonly Token[]): Slot {
  const best = slots.reduce((a, b) => (shared(b, steps) > shared(a, steps) ? b : a));
  return shared(best, steps) > 2 * STEP || shared(best, steps) === best.held.length ? best : (slots[0] ?? best);
}

function shared({ held }: Slot, steps: readonly Token[]): number {
  const differing = held.findIndex((token, at) => token !== steps[at]);
  return differing < 0 ? held.length : wholeSteps(differing);
}

function wholeSteps(tokens: number): number {
  return tokens - (tokens % STEP);
}
