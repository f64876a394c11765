import jStat from "jstat";

export type Verdict = "supported" | "refuted" | "inconclusive";
export type Interval = readonly [low: number, high: number];

const POWER = 0.8;

export function normalQuantile(p: number): number {
  return jStat.normal.inv(p, 0, 1);
}

export function tQuantile(p: number, degrees: number): number {
  return jStat.studentt.inv(p, degrees);
}

/** How many independent units a one-sided test at level `alpha` needs to find `effect` four times in five. */
export function sampleSize(variance: number, effect: number, alpha: number): number {
  return Math.ceil(((normalQuantile(1 - alpha) + normalQuantile(POWER)) ** 2 * variance) / effect ** 2);
}

/** The verdict on a claim that needs every one of its parts. */
export function weakest(verdicts: readonly Verdict[]): Verdict {
  if (verdicts.includes("refuted")) return "refuted";
  return verdicts.includes("inconclusive") ? "inconclusive" : "supported";
}
