import type { Meter } from "../actor/meter.js";
import type { Halt } from "../actor/types.js";
import type { Arm, Ending } from "../arms/types.js";
import type { Benchmark, Environment, HostAdapter, Stage } from "../bench/types.js";
import type { SandboxMode } from "../sandbox/types.js";
import type { Limits } from "./limits.js";

/** The agent loop that asks the actor and runs its actions. */
export interface Host {
  /** All about it that affects results, for run.json. */
  readonly record: { readonly name: string };
  /**
   * Starts the benchmark as this host needs it. Throws a UsageError, with the fix, where the two cannot run.
   * `text` says that some replies will be in the text dialect.
   */
  start(benchmark: Benchmark, options: { readonly sandbox: SandboxMode; readonly text: boolean }): Promise<StartedHost>;
}

export interface StartedHost extends Stage {
  /** Works on one task until it ends. The arm is opened with what this host can tell it about its actions. */
  play(environment: Environment, openArm: (adapter: HostAdapter) => Arm, options: PlayOptions): Promise<Ending | Halt>;
}

export interface PlayOptions {
  readonly limits: Limits;
  readonly signal: AbortSignal;
  /** The arm's own meter, for calls that are no step of the task. */
  readonly meter: Meter;
}
