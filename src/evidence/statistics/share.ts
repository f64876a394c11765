import type { Settled } from "../book.js";
import { rounded, sum } from "../numbers.js";
import { familiesOf, type Pair } from "../pairs.js";
import { type Interval, tQuantile, type Verdict } from "./inference.js";
import { differs, sampleOf, surplus } from "./sample.js";

/** The candidate's share of hidden tests passed, less the control's, in points. Each episode weighs the same. */
export interface ShareTest {
  /** On the claim that the candidate passes more. */
  readonly verdict: Verdict;
  readonly control_pct: number;
  readonly candidate_pct: number;
  readonly points: number;
  /** The 90% paired t interval. Null where the differences have no spread to estimate it from. */
  readonly interval: Interval | null;
}

/** Even if all of fewer clusters favour one side, a sign test does not reach the 1% level. */
const FEWEST_CLUSTERS = 7;

export function testShare(pairs: readonly Pair[], families: Readonly<Record<string, string>>): ShareTest {
  const groups = familiesOf(pairs, families);
  const size = pairs.length / groups.length;
  const shares = (side: keyof Pair): number[] => groups.map((group) => sum(group, (it) => shareOf(it[side])) / size);
  const sample = sampleOf(shares("candidate"), shares("control"));
  const { n, x, y } = sample.moments;
  const { mean, variance } = surplus(sample.moments, 0);
  const reach = n > 1 && variance > 0 ? tQuantile(0.95, n - 1) * Math.sqrt(variance / n) : null;
  const shows = (side: 1 | -1): boolean => n >= FEWEST_CLUSTERS && differs(sample, 0, side);
  return {
    verdict: shows(1) ? "supported" : shows(-1) ? "refuted" : "inconclusive",
    control_pct: rounded(y / n),
    candidate_pct: rounded(x / n),
    points: rounded(mean),
    interval: reach === null ? null : [rounded(mean - reach), rounded(mean + reach)],
  };
}

/** In percent. */
export function shareOf({ end: { score } }: Settled): number {
  return score ? (100 * score.passed) / score.total : 0;
}
