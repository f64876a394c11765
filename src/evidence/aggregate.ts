import { join } from "node:path";
import { messageOf, UsageError } from "../config/errors.js";
import { writeWhole } from "../config/files.js";
import { type Development, FORMAT } from "../ledger/manifest.js";
import { breakdownOf, moneyOf } from "./breakdown.js";
import { type Evidence, evidenceOf, finished } from "./evidence.js";
import { judge, verdictOf } from "./gates/judge.js";
import { loopOf } from "./loop.js";
import { describeFault, readRun } from "./run.js";
import type { ArmTotals } from "./totals.js";

export const AGGREGATE_FILE = "aggregate.json";

export type Aggregate = ReturnType<typeof aggregateOf>;

/** Derives a run directory's figures from its ledger, and writes them to its aggregate.json. */
export async function writeAggregate(dir: string): Promise<Aggregate> {
  const aggregate = aggregateOf(evidenceOf(await readRun(dir)));
  const file = join(dir, AGGREGATE_FILE);
  try {
    writeWhole(file, `${JSON.stringify(aggregate, null, 2)}\n`);
  } catch (error) {
    throw new UsageError(`cannot write ${file}: ${messageOf(error)}`);
  }
  return aggregate;
}

/** It holds no clock time or path, so the same ledger gives the same bytes. */
export function aggregateOf(evidence: Evidence, judgement = judge(evidence)) {
  const { setting, run } = evidence;
  const { prices } = setting;
  const { native, exact, candidate, control } = judgement;
  const arms = [...evidence.arms];
  const loop = run && loopOf(run);
  return {
    format: FORMAT,
    ...setting,
    settled: arms.length > 0 ? Math.min(...arms.map(([, { settled }]) => settled)) : 0,
    complete: arms.length > 0 && arms.every(([name]) => finished(evidence, name)),
    candidate,
    control,
    ...verdictOf(judgement),
    statistics: { native: native?.test ?? null, cot: exact?.test ?? null },
    breakdown: native && exact && breakdownOf([native.control, exact.control, exact.candidate], prices),
    partition_sha256: run?.manifest.experiment.partition.sha256 ?? null,
    ledger: run && Object.fromEntries(run.chains.map(({ chain, lines, hash }) => [chain, { lines, hash }])),
    faults: run?.faults.map(describeFault) ?? [],
    arms: Object.fromEntries(
      arms.map(([name, arm]) => [
        name,
        {
          money: prices && moneyOf(arm, prices),
          development: amortize(run?.manifest.arms[name]?.development, arm),
          ...arm,
        },
      ]),
    ),
    ...(loop && { loop }),
  };
}

/** What the search for a frozen arm cost: C_dev, C_dev / N plus the mean episode, and the tasks that pay it back. */
function amortize(development: Development | undefined, { totals, settled }: ArmTotals) {
  if (!development) return null;
  const { tokens, saved_per_task: saved } = development;
  return {
    tokens,
    amortized_tokens_per_task: settled > 0 ? Math.round((tokens + totals.total_tokens) / settled) : null,
    break_even_tasks: saved > 0 ? Math.ceil(tokens / saved) : null,
  };
}
