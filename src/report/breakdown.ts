import type { Aggregate } from "../evidence/aggregate.js";
import { share, whole } from "../evidence/numbers.js";
import { money, paragraphs, table } from "../terminal/table.js";

const LABELS: Record<string, string> = {
  input: "  input",
  cached: "    cached",
  uncached: "    uncached",
  output: "  output",
  reasoning: "    reasoning",
  act: "  calls to act",
  close: "  calls to close",
  repair: "  calls to repair",
  select: "  calls to select",
  side: "  side calls",
  episode_ms: "seconds",
  call_ms: "  in calls",
};

/** Splits the saving from native to the candidate. Empty until the three arms are finished. */
export function renderBreakdown(aggregate: Aggregate): string {
  return aggregate.breakdown ? paragraphs(table(breakdownRows(aggregate)), ...dearestShares(aggregate)) : "";
}

/** A label's indentation says which row it is a part of. */
export function breakdownRows({ breakdown, prices }: Aggregate): string[][] {
  const rows = Object.entries(breakdown ?? {}).flatMap(([name, { native, context_handling, reuse }]) => {
    const amounts = [native, context_handling, reuse];
    if (amounts.every((amount) => amount === 0)) return [];
    const format = name === "money" ? money : name.endsWith("_ms") ? (ms: number) => (ms / 1000).toFixed(1) : whole;
    const label = name === "money" ? prices?.currency : LABELS[name];
    return [[label ?? name, ...amounts.map(format), share(context_handling + reuse, native, 1)]];
  });
  return [["", "native", "saved by context handling", "by reuse", "in all"], ...rows];
}

export function dearestShares({ arms }: Aggregate): string[] {
  const dearest = Object.entries(arms).flatMap(([name, { dearest_5pct_tokens: tokens, totals }]) =>
    tokens === undefined ? [] : [`${name} ${share(tokens, totals.total_tokens)}`],
  );
  return dearest.length > 0 ? [`Tokens in the dearest 5% of episodes: ${dearest.join(", ")}.`] : [];
}
