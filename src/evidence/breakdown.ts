import type { Prices } from "../ledger/manifest.js";
import { ratesOf, weigh } from "./cost.js";
import type { ArmTotals } from "./totals.js";

/** A part of the cost, and how much of it each step from native to the candidate removes. */
export interface Part {
  readonly native: number;
  /** Native less the control: what the shared economies save. */
  readonly context_handling: number;
  /** The control less the candidate: what executing the graph saves. */
  readonly reuse: number;
}

export type Breakdown = Readonly<Record<string, Part>>;

/** Where the saving comes from. A part that is unknown for any of the three arms is left out. */
export function breakdownOf(arms: readonly [ArmTotals, ArmTotals, ArmTotals], prices: Prices | null): Breakdown {
  const purposes = [...new Set(arms.flatMap((arm) => Object.keys(arm.by_purpose ?? {})))].sort();
  const measures: Record<string, (arm: ArmTotals) => number | null | undefined> = {
    tokens: ({ totals }) => totals.total_tokens,
    input: ({ totals }) => totals.input_tokens,
    cached: (arm) => arm.cached_tokens,
    uncached: (arm) => (arm.cached_tokens === null ? null : arm.totals.input_tokens - arm.cached_tokens),
    output: ({ totals }) => totals.output_tokens,
    reasoning: (arm) => arm.reasoning_tokens,
    ...Object.fromEntries(
      purposes.map((purpose) => [purpose, (arm: ArmTotals) => arm.by_purpose?.[purpose]?.total_tokens ?? 0]),
    ),
    calls: ({ totals }) => totals.physical_provider_attempts,
    episode_ms: (arm) => arm.episode_ms,
    call_ms: (arm) => arm.call_ms,
    money: (arm) => prices && moneyOf(arm, prices),
  };
  const parts = Object.entries(measures).flatMap(([name, measure]): [string, Part][] => {
    const [native, control, candidate] = arms.map(measure);
    if (typeof native !== "number" || typeof control !== "number" || typeof candidate !== "number") return [];
    return [[name, { native, context_handling: native - control, reuse: control - candidate }]];
  });
  return Object.fromEntries(parts);
}

export function moneyOf({ totals, cached_tokens, known_cached_tokens }: ArmTotals, prices: Prices): number {
  const cached = known_cached_tokens ?? cached_tokens ?? 0;
  return weigh({ input: totals.input_tokens, output: totals.output_tokens, cached }, ratesOf(prices));
}
