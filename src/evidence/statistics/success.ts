import { finite, rounded, sum } from "../numbers.js";
import type { Cluster } from "../pairs.js";
import { type Interval, normalQuantile, sampleSize, tQuantile, type Verdict } from "./inference.js";

const ALPHA = 0.05;
/** With fewer, even perfect agreement cannot show a margin of 5 points. */
export const FEW_CLUSTERS = 52;

/** The candidate's success rate less the control's, in points. */
export interface SuccessTest {
  readonly verdict: Verdict;
  readonly points: number;
  /** The 90% interval. Null where there are only totals. */
  readonly interval: Interval | null;
  /** The smallest margin, in whole points, that would be supported. At 0 the candidate is better. */
  readonly supported_margin: number | null;
  readonly clusters_needed: number | null;
}

/** Is the candidate's success rate less than `margin` points below the control's? */
export function testSuccess(clusters: readonly Cluster[], margin: number): SuccessTest {
  const count = clusters.length;
  const pairs = sum(clusters, ({ size }) => size);
  const gained = sum(clusters, (cluster) => cluster.gained) / pairs;
  const lost = sum(clusters, (cluster) => cluster.lost) / pairs;
  const difference = gained - lost;
  const means = clusters.map((it) => (it.gained - it.lost) / it.size);
  const centre = sum(means, (mean) => mean) / count;
  const variance = sum(means, (mean) => (mean - centre) ** 2) / Math.max(count - 1, 1);
  const effective = variance < 1e-12 ? count : (gained + lost - difference ** 2) / (variance / count);
  // Kish's factor, 1 for clusters of one size. Without it, a few large families pass for many independent tasks.
  const evenness = pairs ** 2 / sum(clusters, ({ size }) => size ** 2) / count;
  const n = Math.min(Math.max(effective, count), pairs) * evenness;
  const quantile = pairs === count ? normalQuantile(1 - ALPHA) : tQuantile(1 - ALPHA, Math.max(count - 1, 1));
  const [low, high] = tango(gained * n, lost * n, n, quantile);
  const supports = (points: number): boolean => count >= fewestClusters(points) && 100 * low > -points;
  const verdict = supports(margin) ? "supported" : 100 * high < -margin ? "refuted" : "inconclusive";
  const effect = difference + margin / 100;
  // The score test takes its variance at the margin, where at least that share of pairs must differ.
  const needed = sampleSize(Math.max(variance, (margin / 100) * (1 - margin / 100)) / evenness, effect, ALPHA);
  return {
    verdict,
    points: rounded(100 * difference),
    interval: [rounded(100 * low), rounded(100 * high)],
    supported_margin: Array.from({ length: 100 }, (_, points) => points).find(supports) ?? null,
    clusters_needed:
      verdict === "inconclusive" && Math.abs(effect) > 1e-9
        ? finite(Math.max(needed, fewestClusters(margin), count + 1))
        : null,
  };
}

/** Tango's score interval for (b - c) / n, where b pairs went one way and c the other. */
export function tango(b: number, c: number, n: number, quantile: number): Interval {
  const score = (x: number): number => {
    const linear = -(b + c) + (2 * n - b + c) * x;
    const q = (Math.sqrt(Math.max(linear ** 2 + 8 * n * c * x * (1 - x), 0)) - linear) / (4 * n);
    return (b - c - n * x) / Math.sqrt(n * (2 * q + x * (1 - x)));
  };
  const estimate = (b - c) / n;
  return [bisect((x) => score(x) > quantile, -1, estimate), bisect((x) => score(x) > -quantile, estimate, 1)];
}

/** How many clusters it takes for perfect agreement to show the margin. Repeats cannot stand in for them. */
function fewestClusters(margin: number): number {
  return Math.min(Math.ceil((normalQuantile(1 - ALPHA) ** 2 * (100 - margin)) / margin), FEW_CLUSTERS);
}

function bisect(isBelow: (x: number) => boolean, from: number, to: number): number {
  let [low, high] = [from, to];
  while (high - low > 1e-10) {
    const middle = (low + high) / 2;
    if (isBelow(middle)) low = middle;
    else high = middle;
  }
  return (low + high) / 2;
}
