import { type Slot, slotsOf } from "./pending.js";
import { type Prepared, prepare } from "./prepare.js";
import { type Batch, openSession, type RunControls, type RunResult } from "./session.js";
import { type RunOptions, readSettings } from "./settings.js";

/** Runs, whole and on this machine, the episodes that the run directory still lacks. The same options again resume. */
export async function run(options: RunOptions, controls: RunControls = {}): Promise<RunResult> {
  return runHere(await prepare(readSettings(options)), controls);
}

export async function runHere(prepared: Prepared, controls: RunControls): Promise<RunResult> {
  const session = await openSession(prepared, controls);
  return session.settle(batchOf(prepared)).finally(session.close);
}

export function batchOf({ dir, plan, arms, profile, settings, shard, benchmark }: Prepared): Batch {
  const { budget, limit, concurrency = profile.concurrency } = settings;
  const slots = slotsOf(plan.experiment, shard);
  const weight = ({ task }: Slot): number => benchmark.cpuSeconds?.get(task) ?? 0;
  // A slow task that started last would run alone. A run that is meant to be cut short keeps the seeded order.
  if (budget === undefined && limit === undefined) slots.sort((a, b) => weight(b) - weight(a));
  return { dir, plan, arms, slots, shard, concurrency, budget };
}
