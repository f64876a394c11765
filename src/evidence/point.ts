import { UsageError } from "../config/errors.js";
import { moneyOf } from "./breakdown.js";
import { finished } from "./evidence.js";
import { rounded, savingOf } from "./numbers.js";
import type { Bar, PairedTest } from "./paired.js";
import type { Side } from "./sides.js";
import { weakest } from "./statistics/inference.js";

/** Without a ledger there are only totals. They can contradict a claim, but cannot tell one that holds from luck. */
export function testTotals(control: Side, candidate: Side, bar: Bar, inMoney: boolean): PairedTest {
  const [left, right] = [control.evidence.setting, candidate.evidence.setting];
  const whole = [control, candidate].every(({ evidence, arm, repeat }) => finished(evidence, arm) && repeat === null);
  if (!whole || left.phase !== right.phase || left.expected !== right.expected) {
    throw new UsageError(
      `without both ledgers, ${control.label} and ${candidate.label} must be whole runs of one split`,
    );
  }
  const [theirs, ours] = [control.totals, candidate.totals];
  const pct = savingOf(spentBy(control, inMoney), spentBy(candidate, inMoney));
  const worst_pct = inMoney ? pct : savingOf(theirs.least_tokens, ours.most_tokens ?? Infinity);
  const points = (100 * ((ours.successes ?? 0) - (theirs.successes ?? 0))) / left.expected;
  const short = pct !== null && pct < bar.min_saving && theirs.unknown_requests === 0;
  const open = { interval: null, clusters_needed: null };
  const saving = { verdict: short ? "refuted" : "inconclusive", pct, worst_pct, supported_pct: null, ...open } as const;
  const verdict = points > -bar.margin ? "inconclusive" : "refuted";
  return {
    verdict: weakest([saving.verdict, verdict]),
    tasks: left.expected / left.repeats,
    pairs: 0,
    clusters: 0,
    saving,
    success: { verdict, points: rounded(points), supported_margin: null, ...open },
    tasks_needed: null,
  };
}

export function spentBy({ totals, evidence: { setting } }: Side, inMoney: boolean): number {
  return inMoney && setting.prices ? moneyOf(totals, setting.prices) : totals.totals.total_tokens;
}
