import { prepare } from "./prepare.js";
import { openSession, type RunControls, type RunResult } from "./session.js";
import { type RunOptions, readSettings } from "./settings.js";

/** Runs the episodes that the run directory still lacks. The same options again resume. */
export async function run(options: RunOptions, controls: RunControls = {}): Promise<RunResult> {
  const prepared = await prepare(readSettings(options));
  const { dir, plan, arms, profile, settings } = prepared;
  const rounds = Array.from({ length: settings.repeats }, (_, index) => index + 1);
  const slots = rounds.flatMap((repeat) => plan.experiment.tasks.map((task) => ({ task, repeat })));
  const concurrency = settings.concurrency ?? profile.concurrency;
  const session = await openSession(prepared, controls);
  return session.settle({ dir, plan, arms, slots, concurrency, budget: settings.budget }).finally(session.close);
}
