import { type Slot, slotsOf } from "./pending.js";
import { prepare } from "./prepare.js";
import { openSession, type RunControls, type RunResult } from "./session.js";
import { type RunOptions, readSettings } from "./settings.js";

/** Runs the episodes that the run directory still lacks. The same options again resume. */
export async function run(options: RunOptions, controls: RunControls = {}): Promise<RunResult> {
  const prepared = await prepare(readSettings(options));
  const { dir, plan, arms, profile, settings, shard, benchmark } = prepared;
  const concurrency = settings.concurrency ?? profile.concurrency;
  const { budget, limit } = settings;
  const slots = slotsOf(plan.experiment, shard);
  const weight = ({ task }: Slot): number => benchmark.cpuSeconds?.get(task) ?? 0;
  // A slow task that started last would run alone. A run that is meant to be cut short keeps the seeded order.
  if (budget === undefined && limit === undefined) slots.sort((a, b) => weight(b) - weight(a));
  const batch = { dir, plan, arms, slots, shard, concurrency, budget };
  if (settings.queue !== undefined)
    return (await import("../cluster/coordinator.js")).coordinate(prepared, batch, controls);
  const session = await openSession(prepared, controls);
  return session.settle(batch).finally(session.close);
}
