import seedrandom from "seedrandom";
import { type Interval, tQuantile } from "./inference.js";

export const ALPHA = 0.01;
const DRAWS = 10_000;
/** With fewer clusters, a percentile interval is so much too narrow that it would mislead. */
const FEWEST_FOR_INTERVAL = 10;

/** Sums over clusters of the control's cost x and the candidate's y. Any claimed saving can be tested from these. */
type Moments = Record<"n" | "x" | "y" | "xx" | "yy" | "xy", number>;

/** Paired costs. The resamples are drawn on first use, and serve every later question. */
export interface Sample {
  readonly moments: Moments;
  resamples(): readonly Moments[];
}

export function sampleOf(controls: readonly number[], candidates: readonly number[]): Sample {
  const [xs, ys] = [Float64Array.from(controls), Float64Array.from(candidates)];
  let drawn: Moments[] | undefined;
  const random = seedrandom.alea("hmm");
  return {
    moments: momentsOf(xs, ys, null),
    resamples: () => (drawn ??= Array.from({ length: DRAWS }, () => momentsOf(xs, ys, random))),
  };
}

/** The 95% percentile interval of the candidate's total over the control's. */
export function ratioInterval(sample: Sample): Interval | null {
  if (sample.moments.n < FEWEST_FOR_INTERVAL) return null;
  const ratios = Float64Array.from(sample.resamples(), ({ x, y }) => y / x).sort();
  const [low = NaN, high = NaN] = [ratios[DRAWS / 40 - 1], ratios[DRAWS - DRAWS / 40]];
  return Number.isFinite(high) ? [low, high] : null;
}

/** The mean and variance of d = (1 - saving) x - y, whose mean is 0 when exactly `saving` percent is saved. */
export function surplus({ n, x, y, xx, yy, xy }: Moments, saving: number): { mean: number; variance: number } {
  const kept = (100 - saving) / 100;
  const total = kept * x - y;
  const scale = kept ** 2 * xx + yy;
  const squares = scale - 2 * kept * xy - total ** 2 / n;
  // Rounding must not pass for a surplus, or for spread, where costs are exactly proportional.
  return {
    mean: Math.abs(total) > 1e-12 * y ? total / n : 0,
    variance: squares > 1e-12 * scale ? squares / (n - 1) : 0,
  };
}

/** Whether the paired t test and the bootstrap-t both find more (side 1) or less (side -1) than `saving` saved. */
export function differs(sample: Sample, saving: number, side: 1 | -1): boolean {
  const { n } = sample.moments;
  const { mean } = surplus(sample.moments, saving);
  const statistic = (moments: Moments, centre: number): number => {
    const d = surplus(moments, saving);
    return (side * (d.mean - centre)) / Math.sqrt(d.variance / n);
  };
  const observed = statistic(sample.moments, 0);
  if (n < 2 || !(observed > tQuantile(1 - ALPHA, n - 1))) return false;
  if (observed === Infinity) return true;
  const asExtreme = sample.resamples().filter((moments) => statistic(moments, mean) >= observed).length;
  return (asExtreme + 1) / (DRAWS + 1) <= ALPHA;
}

/** Over the clusters as they are or, given `random`, over as many drawn with replacement. */
function momentsOf(xs: Float64Array, ys: Float64Array, random: (() => number) | null): Moments {
  const n = xs.length;
  let [x, y, xx, yy, xy] = [0, 0, 0, 0, 0];
  for (let step = 0; step < n; step++) {
    const index = random ? Math.floor(random() * n) : step;
    const control = xs[index] ?? 0;
    const candidate = ys[index] ?? 0;
    x += control;
    y += candidate;
    xx += control * control;
    yy += candidate * candidate;
    xy += control * candidate;
  }
  return { n, x, y, xx, yy, xy };
}
