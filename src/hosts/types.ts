import type { Meter } from "../actor/meter.js";
import type { Halt } from "../actor/types.js";
import type { HostAdapter } from "../arms/adapter.js";
import type { Arm, Ending } from "../arms/types.js";
import type { Limits } from "../bench/limits.js";
import type { Benchmark, Environment, Stage, StageOptions } from "../bench/types.js";
import type { SandboxMode } from "../sandbox/types.js";

/** The agent loop that asks the actor and runs its actions. */
export interface Host {
  /** All about it that affects results, for run.json. */
  readonly record: { readonly name: string };
  /** Readies the host alone, for a caller that opens its own sandboxes. */
  attach(options: HostOptions): Promise<AttachedHost>;
  /** Starts the benchmark as this host needs it. Throws a UsageError, with the fix, where the two cannot run. */
  start(benchmark: Benchmark, options: HostOptions): Promise<StartedHost>;
}

export interface HostOptions {
  readonly sandbox: SandboxMode;
  /** Some replies will be in the text dialect. */
  readonly text: boolean;
}

export interface AttachedHost extends Pick<StartedHost, "play" | "close"> {
  /** What it needs inside each sandbox. */
  readonly needs: Omit<StageOptions, "sandbox">;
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
  /** The instruction stands alone: the host adds no words about an answer file or a check. */
  readonly verbatim?: boolean;
}
