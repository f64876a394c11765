import type { Rates } from "./cost.js";
import { counted, percent, saved, signed } from "./numbers.js";
import { clustersOf, type Pair } from "./pairs.js";
import { type Verdict, weakest } from "./statistics/inference.js";
import { type SavingTest, testSaving } from "./statistics/saving.js";
import type { ShareTest } from "./statistics/share.js";
import { type SuccessTest, testSuccess } from "./statistics/success.js";

/** More than `min_saving` percent is saved, and the success rate is less than `margin` points lower. */
export interface Bar {
  readonly min_saving: number;
  readonly margin: number;
}

export interface PairedTest {
  readonly verdict: Verdict;
  readonly tasks: number;
  readonly pairs: number;
  readonly clusters: number;
  readonly saving: SavingTest;
  readonly success: SuccessTest;
  /** About how many tasks like these would settle an inconclusive verdict. Null if no number is in sight. */
  readonly tasks_needed: number | null;
}

/** The one comparison behind the statistics gate, `hmm compare` and claims. */
export function testPairs(
  pairs: readonly Pair[],
  families: Readonly<Record<string, string>>,
  rates: Record<keyof Pair, Rates>,
  bar: Bar,
): PairedTest {
  const clusters = clustersOf(pairs, families, rates);
  const saving = testSaving(clusters, bar.min_saving);
  const success = testSuccess(clusters, bar.margin);
  const verdict = weakest([saving.verdict, success.verdict]);
  const tasks = new Set(pairs.map(({ control }) => control.task)).size;
  const open = [saving, success].filter((test) => test.verdict === "inconclusive");
  const needed = Math.max(...open.map((test) => test.clusters_needed ?? Infinity)) * (tasks / clusters.length);
  const tasks_needed = verdict === "inconclusive" && needed < Infinity ? Math.ceil(needed) : null;
  return { verdict, tasks, pairs: pairs.length, clusters: clusters.length, saving, success, tasks_needed };
}

export function describeSaving({
  pct,
  worst_pct,
  interval,
}: Pick<SavingTest, "pct" | "worst_pct" | "interval">): string {
  if (pct === null) return "saving unknown, as the control has no known cost";
  const remarks = [
    ...(interval ? [describeRange(interval)] : []),
    ...(worst_pct === pct ? [] : [worst_pct === null ? "no bound at worst" : `at worst ${saved(worst_pct)}`]),
  ];
  return remarks.length > 0 ? `${saved(pct)} (${remarks.join("; ")})` : saved(pct);
}

export function describeSuccess({ points, interval }: Pick<SuccessTest, "points" | "interval">): string {
  return `${signed(points)} points${interval ? ` (90%: ${signed(interval[0])} to ${signed(interval[1])})` : ""}`;
}

export function describeShare(test: ShareTest): string {
  return `${percent(test.candidate_pct, 1)} against ${percent(test.control_pct, 1)}, ${describeSuccess(test)}`;
}

export function describeNeed({ tasks, tasks_needed }: PairedTest): string {
  if (tasks_needed === null) return "no number of tasks can be named that would settle it";
  return `about ${counted(tasks_needed, "task")} would settle it, and there ${tasks === 1 ? "is" : "are"} ${tasks}`;
}

export function describeRange([low, high]: readonly [number, number]): string {
  if (high < 0) return `95%: ${percent(-high, 1)} to ${percent(-low, 1)} more`;
  return `95%: ${percent(low, 1)} to ${percent(high, 1)} saved`;
}
