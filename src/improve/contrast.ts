import { sum } from "../evidence/numbers.js";
import { tQuantile } from "../evidence/statistics/inference.js";
import type { Result, Strategy } from "./types.js";

/** A candidate against its rival, on the same tasks. */
export interface Contrast {
  readonly tasks: number;
  readonly tokens: readonly [rival: number, candidate: number];
  readonly fixed: readonly string[];
  readonly broke: readonly string[];
  /** The mean gain towards the goal, and how many standard errors that is. */
  readonly gain: number;
  readonly z: number;
}

type Pair = readonly [rival: Result, candidate: Result];

/** Ten percent more tokens weighs as much as half a point of success, so that added text has to earn its place. */
const CHARGE = 0.05;
/** One-sided. */
const FINAL_ALPHA = 0.025;

const cheaper = ([rival, candidate]: Pair): number => Math.log((rival.tokens + 1) / (candidate.tokens + 1));
const better = ([rival, candidate]: Pair): number => Number(candidate.solved) - Number(rival.solved);

/** Costs are skewed, so tokens are compared as log ratios: one runaway episode cannot decide a race. */
export function contrast(rival: readonly Result[], candidate: readonly Result[], goal: Strategy["goal"]): Contrast {
  const pairs = pairsOf(rival, candidate);
  const gains = pairs.map((pair) => (goal === "tokens" ? cheaper(pair) : better(pair) + CHARGE * cheaper(pair)));
  const tasksWhere = (sign: number): string[] =>
    pairs.filter((pair) => better(pair) === sign).map(([{ task }]) => task);
  return {
    tasks: pairs.length,
    tokens: [sum(pairs, ([{ tokens }]) => tokens), sum(pairs, ([, { tokens }]) => tokens)],
    fixed: tasksWhere(1),
    broke: tasksWhere(-1),
    ...standardize(gains),
  };
}

/** It breaks more tasks than it fixes, by more than `z` standard deviations of chance. */
export function harms({ fixed, broke }: Contrast, z: number): boolean {
  return broke.length - fixed.length > z * Math.sqrt(broke.length + fixed.length);
}

/** The totals move the right way. */
export function advances({ tokens: [rival, candidate], fixed, broke }: Contrast, goal: Strategy["goal"]): boolean {
  return goal === "tokens" ? candidate < rival : fixed.length > broke.length;
}

/** The one strict test, with a family as the unit: exact McNemar for success, the paired t test for tokens. */
export function significant(
  [rival, candidate]: readonly [readonly Result[], readonly Result[]],
  families: ReadonlyMap<string, string>,
  goal: Strategy["goal"],
): boolean {
  const totals = new Map<string | undefined, number>();
  for (const pair of pairsOf(rival, candidate)) {
    const family = families.get(pair[0].task);
    totals.set(family, (totals.get(family) ?? 0) + (goal === "tokens" ? cheaper(pair) : better(pair)));
  }
  const gains = [...totals.values()];
  if (goal === "tokens") return gains.length > 1 && standardize(gains).z > tQuantile(1 - FINAL_ALPHA, gains.length - 1);
  return signTest(gains.filter((gain) => gain > 0).length, gains.filter((gain) => gain < 0).length) <= FINAL_ALPHA;
}

/** The chance of at most `losses` tails in `wins + losses` fair flips. */
export function signTest(wins: number, losses: number): number {
  const flips = wins + losses;
  let [logTerm, chance] = [-flips * Math.LN2, 0];
  for (let tails = 0; tails <= losses; tails++) {
    chance += Math.exp(logTerm);
    logTerm += Math.log((flips - tails) / (tails + 1));
  }
  return chance;
}

function pairsOf(rival: readonly Result[], candidate: readonly Result[]): Pair[] {
  return candidate.flatMap((result, at) => (rival[at] ? [[rival[at], result] as const] : []));
}

function standardize(gains: readonly number[]): { gain: number; z: number } {
  const gain = sum(gains, (value) => value) / gains.length;
  const variance = sum(gains, (value) => (value - gain) ** 2) / Math.max(gains.length - 1, 1);
  return { gain, z: gain === 0 ? 0 : gain / Math.sqrt(variance / gains.length) };
}
