import { episodeKey } from "../ledger/chain.js";
import { type Reading, readingOf, type Settled, solved } from "./book.js";
import type { Rates } from "./cost.js";
import { sum } from "./numbers.js";

export interface Pair {
  readonly control: Settled;
  readonly candidate: Settled;
}

/** The pairs of one family, or of one task that has none: the unit that is taken to be independent. */
export interface Cluster {
  readonly size: number;
  /** Pairs that only the candidate solved, and only the control. */
  readonly gained: number;
  readonly lost: number;
  readonly control: Reading;
  readonly candidate: Reading;
}

export function pairsOf(controls: readonly Settled[], candidates: readonly Settled[]): Pair[] {
  const byKey = new Map(controls.map((episode) => [episodeKey(episode), episode]));
  return candidates.flatMap((candidate) => {
    const control = byKey.get(episodeKey(candidate));
    return control ? [{ control, candidate }] : [];
  });
}

export function clustersOf(
  pairs: readonly Pair[],
  families: Readonly<Record<string, string>>,
  rates: Record<keyof Pair, Rates>,
): Cluster[] {
  return familiesOf(pairs, families).map((group) => ({
    size: group.length,
    gained: group.filter(({ control, candidate }) => solved(candidate) && !solved(control)).length,
    lost: group.filter(({ control, candidate }) => solved(control) && !solved(candidate)).length,
    control: total(group.map(({ control }) => readingOf(control, rates.control))),
    candidate: total(group.map(({ candidate }) => readingOf(candidate, rates.candidate))),
  }));
}

export function familiesOf(pairs: readonly Pair[], families: Readonly<Record<string, string>>): Pair[][] {
  const groups = new Map<string, Pair[]>();
  for (const pair of pairs) {
    const family = families[pair.control.task] ?? pair.control.task;
    const group = groups.get(family) ?? [];
    group.push(pair);
    groups.set(family, group);
  }
  return [...groups.values()];
}

export function total(readings: readonly Reading[]): Reading {
  return {
    plain: sum(readings, ({ plain }) => plain),
    least: sum(readings, ({ least }) => least),
    most: sum(readings, ({ most }) => most),
  };
}
