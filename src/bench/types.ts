import type { Content, Tool } from "../actor/types.js";
import type { HostAdapter } from "../arms/adapter.js";
import type { Action, Receipt } from "../graph/types.js";
import type { Score } from "../ledger/events.js";
import type { Partition } from "../ledger/manifest.js";
import type { Sandbox, SandboxMode } from "../sandbox/types.js";
import type { Limits } from "./limits.js";

export interface Benchmark {
  readonly name: string;
  readonly dataSha256: string;
  /** Settings that change what a task shows or demands, such as `public_tests`. */
  readonly protocol: Readonly<Record<string, string | number | boolean>>;
  readonly partition: Partition;
  /** Defaults for the host's limits, where the benchmark's protocol names some. */
  readonly limits?: Partial<Limits>;
  /** The tasks that declare a CPU limit of their own. The slowest start first. */
  readonly cpuSeconds?: ReadonlyMap<string, number>;
  /** Throws a UsageError, naming the flag that helps, where this actor cannot take part. */
  admit?(actor: { readonly dialect: "tools" | "text" }): void;
  /** Readies what episodes run in. Throws a UsageError, with the fix, where that cannot be had. */
  start(options: StageOptions): Promise<Stage>;
}

export interface BenchOptions {
  /** How many of MBPP's asserts the task shows and check.py runs. */
  readonly publicTests?: "first" | "all";
  /** `official` holds where a benchmark has splits of its own. */
  readonly partition?: "official" | "seeded";
  /** What the actor is shown of a page. */
  readonly observe?: "screenshot" | "text";
  /** Chromium's path, or its name on PATH. */
  readonly browser?: string;
}

export interface StageOptions {
  readonly sandbox: SandboxMode;
  /** What an outside host needs inside each task's sandbox. */
  readonly mounts?: readonly string[];
  readonly sockets?: readonly string[];
}

/** A started benchmark. Any number of its environments may be open at once. */
export interface Stage {
  open(task: string): Promise<Environment>;
  close(): Promise<void>;
}

/** One task, set up for one episode. */
export interface Environment {
  /** The task text, the same for every arm. It says nothing of reply syntax: that is the dialect's. */
  readonly instruction: string;
  readonly tools: readonly Tool[];
  readonly adapter: HostAdapter;
  /** Where an outside host can work on the task, and the folders on its PATH. */
  readonly workspace?: { readonly sandbox: Sandbox; readonly path: readonly string[] };
  /** What a page shows now. The host ends each request with it, and never keeps it in the history. */
  view?(): Promise<Content>;
  /** An unknown tool, or wrong arguments, give a failed receipt that says so. */
  act(action: Action): Promise<Receipt>;
  /** Runs the hidden tests on what the episode left. */
  score(): Promise<Score>;
  close(): Promise<void>;
}
