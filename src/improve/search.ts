import { advances, type Contrast, contrast, harms, significant } from "./contrast.js";
import { type Entry, playRound, type Search } from "./round.js";
import { OutOfBudget, type Version } from "./types.js";

export const ROUNDS = 4;

export interface Searched {
  readonly finalist: Version;
  readonly entries: readonly Entry[];
  /** Why the search ended. */
  readonly ending: string;
}

/** Proposes and races on train, round after round. The incumbent at the end is the one finalist. */
export async function searchTrain(search: Search): Promise<Searched> {
  const entries: Entry[] = [];
  let incumbent = search.original;
  const ended = (ending: string): Searched => ({ finalist: incumbent, entries, ending });
  try {
    for (let round = 1; round <= ROUNDS; round++) {
      const outcome = await playRound(search, { incumbent, round, entries });
      if (typeof outcome === "string") return ended(outcome);
      incumbent = outcome;
    }
    return ended(`all ${ROUNDS} rounds were run`);
  } catch (error) {
    if (error instanceof OutOfBudget) return ended("the budget ran out within a round");
    throw error;
  }
}

/** Tests the finalist, once, against the original on validation. */
export async function select({ lab, strategy: { goal }, original }: Search, finalist: Version): Promise<Selection> {
  lab.reserve(0);
  const [before = [], after = []] = await lab.measure([original, finalist], [...lab.validation.keys()], 1);
  const found = contrast(before, after, goal);
  const sound = advances(found, goal) && !harms(found, 1.28);
  return { contrast: found, better: sound && significant([before, after], lab.validation, goal) };
}

export interface Selection {
  readonly contrast: Contrast;
  readonly better: boolean;
}
