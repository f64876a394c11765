export type SandboxMode = "bubblewrap" | "none";

/** Each holds for one command together with all that it starts. */
export interface Limits {
  readonly cpuSeconds: number;
  /** Time spent waiting for a busy machine hardly counts, so load does not change an outcome. */
  readonly wallSeconds: number;
  readonly memoryBytes: number;
  /** Threads count too. */
  readonly processes: number;
  /** More output than this ends the command. */
  readonly outputBytes: number;
  /** How much of the output is returned: its head and its tail. */
  readonly keptBytes: number;
  readonly diskBytes: number;
}

export type LimitName = "cpu" | "wall" | "memory" | "processes" | "output" | "disk";

export interface SandboxOptions {
  readonly mode: SandboxMode;
  /** Absolute paths that are visible inside, read-only, under the same name. */
  readonly mounts?: readonly string[];
  /** Listening Unix sockets that can be reached inside, under the same name. */
  readonly sockets?: readonly string[];
  readonly limits?: Partial<Limits>;
  /** Python modules to load once, ahead of every job. */
  readonly preload?: readonly string[];
}

export interface Outcome {
  /** Null when a limit ended the command, or it broke the sandbox. */
  readonly exit: number | null;
  readonly limit: LimitName | null;
  /** Standard output and standard error, in the order written. */
  readonly output: string;
  readonly partial: boolean;
  readonly cpuSeconds: number;
  /** What a job wrote to its own channel. */
  readonly result: Buffer;
}

export type WorkspaceFile =
  | { readonly path: string; readonly content: string | Buffer; readonly executable?: boolean }
  | { readonly path: string; readonly link: string };

/** One of the jobs of python/hmm/jobs.py, with its arguments. */
export interface Job {
  readonly kind: "exec" | "script" | "write" | "collect" | "lint" | "compile" | "judge";
  readonly [argument: string]: unknown;
}

export interface ExecOptions {
  readonly env?: Readonly<Record<string, string>>;
  /** Folders to put first on PATH. */
  readonly path?: readonly string[];
  readonly limits?: Partial<Limits>;
}

/** A private workspace. Commands run in it one after another; files last between them, and processes do not. */
export interface Sandbox {
  readonly limits: Limits;
  exec(command: readonly string[], options?: ExecOptions): Promise<Outcome>;
  write(files: readonly WorkspaceFile[]): Promise<Outcome>;
  /** The regular files at and under these paths of the workspace; null if they cannot be read or exceed 48 MiB. */
  read(paths: readonly string[]): Promise<WorkspaceFile[] | null>;
  /** Runs a job in a fork of the warm interpreter. With `last`, the workspace is emptied in the same step. */
  run(job: Job, options?: { readonly limits?: Partial<Limits>; readonly last?: boolean }): Promise<Outcome>;
  close(): Promise<void>;
}
