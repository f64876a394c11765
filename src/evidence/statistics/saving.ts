import type { Reading } from "../book.js";
import { finite, rounded, savingOf } from "../numbers.js";
import type { Cluster } from "../pairs.js";
import { type Interval, sampleSize, type Verdict } from "./inference.js";
import { ALPHA, differs, ratioInterval, type Sample, sampleOf, surplus } from "./sample.js";

/** The share of the control's total that the candidate saves, in percent. */
export interface SavingTest {
  readonly verdict: Verdict;
  readonly pct: number | null;
  /** On the reading least favourable to the candidate. Null if an unknown call of its has no bound. */
  readonly worst_pct: number | null;
  /** The 95% interval of `pct`. It is for show: with skewed costs it is too narrow to gate on. */
  readonly interval: Interval | null;
  /** The largest saving, in whole percent, that would be supported. */
  readonly supported_pct: number | null;
  readonly clusters_needed: number | null;
}

/** The costs as shown, and as read against and for the candidate. A reading without a bound is null. */
export type Samples = { readonly plain: Sample } & Record<"worst" | "best", Sample | null>;

/** Does the candidate save more than `minimum` percent? */
export function testSaving(clusters: readonly Cluster[], minimum: number): SavingTest {
  const samples = samplesOf(clusters);
  const { plain, worst } = samples;
  const verdict = savingVerdict(samples, minimum);
  const ratios = ratioInterval(plain);
  const worstPct = worst && savingOf(worst.moments.x, worst.moments.y);
  const lower = Array.from({ length: Math.ceil(worstPct ?? 0) }, (_, saving) => saving);
  return {
    verdict,
    pct: savingOf(plain.moments.x, plain.moments.y),
    worst_pct: worstPct,
    interval: ratios && [rounded(100 * (1 - ratios[1])), rounded(100 * (1 - ratios[0]))],
    supported_pct: (worst && lower.findLast((saving) => differs(worst, saving, 1))) ?? null,
    clusters_needed: verdict === "inconclusive" && worst ? clustersNeeded(worst, minimum) : null,
  };
}

/** Missing counts can neither support a claim nor refute it. */
export function savingVerdict({ worst, best }: Samples, minimum: number): Verdict {
  if (worst && differs(worst, minimum, 1)) return "supported";
  return best && differs(best, minimum, -1) ? "refuted" : "inconclusive";
}

export function samplesOf(clusters: readonly Cluster[]): Samples {
  const read = (ofControl: keyof Reading, ofCandidate: keyof Reading): Sample =>
    sampleOf(
      clusters.map(({ control }) => control[ofControl]),
      clusters.map(({ candidate }) => candidate[ofCandidate]),
    );
  const plain = read("plain", "plain");
  const bounded = (sample: Sample): Sample | null => {
    const { x, y } = sample.moments;
    if (x === plain.moments.x && y === plain.moments.y) return plain;
    return Number.isFinite(x + y) ? sample : null;
  };
  return { plain, worst: bounded(read("least", "most")), best: bounded(read("most", "least")) };
}

function clustersNeeded({ moments }: Sample, minimum: number): number | null {
  const { mean, variance } = surplus(moments, minimum);
  return moments.n < 2 ? null : finite(Math.max(sampleSize(variance, mean, ALPHA), moments.n + 1));
}
