export interface Tally {
  samples: number;
  passed: number;
}

export interface PassAtK {
  readonly k: number;
  readonly estimate: number;
  /** 95%, over the choice of tasks. */
  readonly interval: readonly [number, number];
}

const Z = 1.959964;

/** The unbiased estimator of Chen et al. 2021, averaged over tasks. Every task needs at least `k` samples. */
export function passAtK(tallies: readonly Tally[], k: number): PassAtK {
  const chances = tallies.map((tally) => chance(tally, k));
  const mean = (values: readonly number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;
  const estimate = mean(chances);
  const variance = mean(chances.map((value) => (value - estimate) ** 2));
  // Wilson's interval is for values of 0 or 1. Values in between vary less, which is worth that many more tasks,
  // though never more than there were independent draws.
  const worth = variance > 1e-12 ? (tallies.length * estimate * (1 - estimate)) / variance : tallies.length;
  const draws = tallies.reduce((sum, { samples }) => sum + samples / k, 0);
  return { k, estimate, interval: wilson(estimate, Math.min(worth, draws)) };
}

/** 1 - C(n - c, k) / C(n, k), as a product that cannot overflow. */
function chance({ samples, passed }: Tally, k: number): number {
  let allFail = 1;
  for (let drawn = 0; drawn < k; drawn++) allFail *= Math.max(0, samples - passed - drawn) / (samples - drawn);
  return 1 - allFail;
}

function wilson(rate: number, n: number): [number, number] {
  const centre = rate + Z ** 2 / (2 * n);
  const half = Z * Math.sqrt((rate * (1 - rate)) / n + Z ** 2 / (4 * n ** 2));
  const scale = 1 + Z ** 2 / n;
  return [Math.max(0, (centre - half) / scale), Math.min(1, (centre + half) / scale)];
}
