import { statSync } from "node:fs";
import { z } from "zod";
import { dispatch } from "./cluster/dispatch.js";
import { check } from "./config/yaml.js";
import { type Aggregate, aggregateOf, writeAggregate } from "./evidence/aggregate.js";
import { decide } from "./evidence/decision.js";
import { readEvidence } from "./evidence/evidence.js";
import { GATES } from "./evidence/gates/names.js";
import { decisionData } from "./report/gates.js";
import type { Interrupts } from "./run/halt.js";
import type { RunControls, RunResult } from "./run/session.js";
import type { RunOptions } from "./run/settings.js";
import { staleness } from "./run/stale.js";

export type { ChatRequest, Message, Tool } from "./actor/types.js";
export type { HostAdapter } from "./arms/adapter.js";
export type { Arm, ArmContext, ArmModule, Step } from "./arms/types.js";
export type { BenchmarkModule, Task, TaskEnvironment } from "./bench/own/module.js";
export { UsageError } from "./config/errors.js";
export type { GateName } from "./evidence/gates/names.js";
export type { Action, Receipt } from "./graph/types.js";
export type { Score } from "./ledger/events.js";
export type { Aggregate, RunOptions, RunResult };

export type Controls = Interrupts & Pick<RunControls, "onProgress">;
export type GateOptions = z.input<typeof gateOptionsSchema>;
export type Gates = Awaited<ReturnType<typeof gates>>;

const gateOptionsSchema = z.strictObject({
  candidate: z.string().optional(),
  // To require no gate at all would support any run.
  require: z.array(z.enum(GATES)).min(1).optional(),
  claims: z.string().optional(),
  current: z.boolean().optional(),
});

/** `hmm run`, with the keys of a config file as its options. The same options again resume. */
export async function run(options: RunOptions, { onProgress, ...interrupts }: Controls = {}): Promise<RunResult> {
  const result = await dispatch(options, { onProgress, listen: () => interrupts });
  if (!result.halt) await writeAggregate(result.dir);
  return result;
}

/** `hmm aggregate`: a run directory's figures, which are written to its aggregate.json too, or those of a bare file. */
export async function aggregate(path: string): Promise<Aggregate> {
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) return writeAggregate(path);
  return aggregateOf(await readEvidence(path));
}

/** `hmm gates --json`, and the verdict that its exit code tells. */
export async function gates(path: string, options: GateOptions = {}) {
  const { current, ...request } = check(gateOptionsSchema, options, "options");
  const decision = await decide(path, { ...request, staleness: current ? staleness : undefined });
  return { ...decisionData(decision), verdict: decision.verdict };
}
