import type { EventOf } from "../ledger/events.js";
import type { Prices } from "../ledger/manifest.js";

/** What some calls cost. Token fields sum what the server reported; the rest count what it did not. */
export interface Cost {
  calls: number;
  input: number;
  output: number;
  cached: number;
  reasoning: number;
  ms: number;
  /** Calls whose cached, or reasoning, share is not known. */
  cachedUnknown: number;
  reasoningUnknown: number;
  /** Calls without usage, and the most that they can have cost: Infinity if one has no bound. */
  unknown: number;
  bound: number;
}

/** What a token weighs in a comparison. */
export type Rates = Pick<Cost, "input" | "output" | "cached">;

export const TOKENS: Rates = { input: 1, output: 1, cached: 1 };

export function ratesOf({ input, output, cached_input = input }: Prices): Rates {
  return { input: input / 1e6, output: output / 1e6, cached: cached_input / 1e6 };
}

/** Input that is not known to be cached is weighed as uncached. */
export function weigh({ input, output, cached }: Pick<Cost, keyof Rates>, rates: Rates): number {
  return (input - cached) * rates.input + cached * rates.cached + output * rates.output;
}

/** The most that the calls can have cost. */
export function weighAtMost(cost: Cost, rates: Rates): number {
  if (cost.bound === Infinity) return Infinity;
  return weigh(cost, rates) + cost.bound * Math.max(rates.input, rates.output);
}

export function costOf(call: EventOf<"call">, reply: EventOf<"reply"> | undefined): Cost {
  const usage = reply?.usage;
  return {
    calls: 1,
    input: usage?.input ?? 0,
    output: usage?.output ?? 0,
    cached: usage?.cached ?? 0,
    reasoning: usage?.reasoning ?? 0,
    ms: reply?.ms ?? 0,
    cachedUnknown: usage?.input && usage.cached === null ? 1 : 0,
    reasoningUnknown: usage?.output && usage.reasoning === null ? 1 : 0,
    unknown: usage ? 0 : 1,
    bound: usage ? 0 : (call.bound ?? Infinity),
  };
}

export const NO_COST: Readonly<Cost> = {
  calls: 0,
  input: 0,
  output: 0,
  cached: 0,
  reasoning: 0,
  ms: 0,
  cachedUnknown: 0,
  reasoningUnknown: 0,
  unknown: 0,
  bound: 0,
};

export function plus(a: Cost, b: Cost): Cost {
  return {
    calls: a.calls + b.calls,
    input: a.input + b.input,
    output: a.output + b.output,
    cached: a.cached + b.cached,
    reasoning: a.reasoning + b.reasoning,
    ms: a.ms + b.ms,
    cachedUnknown: a.cachedUnknown + b.cachedUnknown,
    reasoningUnknown: a.reasoningUnknown + b.reasoningUnknown,
    unknown: a.unknown + b.unknown,
    bound: a.bound + b.bound,
  };
}
