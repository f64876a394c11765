import { randomUUID } from "node:crypto";
import { describeLimit } from "../sandbox/limits.js";
import { createPool, type Pool } from "../sandbox/sandbox.js";
import type { Limits, Outcome, Sandbox, SandboxMode, SandboxOptions } from "../sandbox/types.js";
import { isCostly, testCompiler } from "./compile.js";
import type { Answer, PythonTask, Verdict } from "./types.js";

const CPU_SECONDS = 3;
/** For a reference, and for all the calls of a task that is timed per call. */
const LONGEST_SECONDS = 60;
/** 128 + SIGPROF: a call ran out of time, or is certain to. */
const CALL_TIMED_OUT = 155;
/** An answer may take this many times as long as the reference. */
const SLACK = 4;
/** Preloaded, since so many answers import them. */
const COMMON_MODULES = ["typing", "collections", "itertools", "functools", "heapq", "string", "copy", "hashlib"];

type Time = Pick<Limits, "cpuSeconds" | "wallSeconds">;

interface Setting extends Pick<SandboxOptions, "mounts" | "sockets"> {
  /** Those that are likely to be judged, whose tests are then compiled together. */
  readonly tasks?: readonly PythonTask[];
}

/** The one scorer, for episodes and for files of samples. */
export class Judge {
  readonly pool: Pool;
  readonly #compile: (task: PythonTask) => Promise<string>;
  readonly #allowances = new Map<PythonTask, Promise<number>>();

  constructor(mode: SandboxMode, modules: readonly string[], { tasks = [], ...visible }: Setting = {}) {
    this.pool = createPool({ ...visible, mode, preload: [...COMMON_MODULES, ...modules] });
    this.#compile = testCompiler(this.pool, tasks);
  }

  /** Judges an answer in an empty workspace, up to its first failure. */
  async answer(task: PythonTask, answer: Answer): Promise<Verdict> {
    const run = (limits: Time) => this.#borrow((sandbox) => this.#test(sandbox, task, answer, limits));
    return (await this.patiently(task, run)).verdict;
  }

  /** Judges the solution.py that an episode left, on every test. */
  async workspace(task: PythonTask, sandbox: Sandbox): Promise<Verdict> {
    return (await this.patiently(task, (limits) => this.#test(sandbox, task, null, limits))).verdict;
  }

  /** Runs under the task's time limit. If that is too short for the reference on this machine, runs again with more. */
  async patiently<T extends Outcome>(task: PythonTask, run: (limits: Time) => Promise<T>): Promise<T> {
    const usual = task.cpuSeconds ?? CPU_SECONDS;
    const first = Math.max(usual, (await this.#allowances.get(task)) ?? 0);
    const outcome = await run(timeLimits(first));
    if (outcome.limit !== "cpu") return outcome;
    const allowed = await remember(this.#allowances, task, () => this.#allowance(task));
    return allowed > first ? run(timeLimits(allowed)) : outcome;
  }

  /** Preparing costly tests can fail, which is better found before a token is spent. */
  async prepare(task: PythonTask): Promise<void> {
    if (isCostly(task)) await this.#compile(task);
  }

  async #allowance(task: PythonTask): Promise<number> {
    if (task.reference === null) return 0;
    const answer = { text: task.reference, completion: false };
    const { limit, cpuSeconds } = await this.#borrow((sandbox) =>
      this.#test(sandbox, task, answer, timeLimits(LONGEST_SECONDS)),
    );
    return limit ? 0 : Math.round(SLACK * cpuSeconds);
  }

  async #test(sandbox: Sandbox, task: PythonTask, answer: Answer | null, time: Time) {
    const token = randomUUID();
    const { prompt, entry } = task;
    const compiled = await this.#compile(task);
    const call_seconds = task.timedPerCall ? time.cpuSeconds : null;
    const cpuSeconds = Math.max(time.cpuSeconds, call_seconds ? LONGEST_SECONDS : 0);
    const limits = {
      ...sandbox.limits,
      ...time,
      cpuSeconds,
      memoryBytes: task.memoryBytes ?? sandbox.limits.memoryBytes,
    };
    const job = { kind: "judge", token, compiled, prompt, entry, answer, call_seconds } as const;
    const ended = await sandbox.run(job, { limits, last: !!answer });
    const outcome: Outcome = ended.exit === CALL_TIMED_OUT ? { ...ended, limit: "cpu" } : ended;
    return { ...outcome, verdict: verdictOf(outcome, token, task.hiddenTests.length, limits) };
  }

  #borrow<T>(use: (sandbox: Sandbox) => Promise<T>): Promise<T> {
    const sandbox = this.pool.open();
    return use(sandbox).finally(sandbox.close);
  }
}

function timeLimits(cpuSeconds: number): Time {
  return { cpuSeconds, wallSeconds: Math.max(5, cpuSeconds) };
}

function verdictOf({ result, limit, exit }: Outcome, token: string, total: number, limits: Limits): Verdict {
  const lines = result.toString().split("\n");
  const reports = lines.filter((line) => line.startsWith(`${token} `)).map((line) => line.slice(token.length + 1));
  const each = Array.from({ length: total }, (_, index) => reports[index] === "passed");
  // A limit fails the answer even where it was only noticed after the last test.
  if (limit && each.every(Boolean)) each[total - 1] = false;
  const passed = each.filter(Boolean).length;
  if (passed === total && !limit) return { passed, total, each, result: "passed" };
  if (limit === "cpu" || limit === "wall") return { passed, total, each, result: "timed out" };
  const failure = reports.find((report) => report.startsWith("failed "))?.slice("failed ".length);
  const cause = limit ? `reached ${describeLimit(limit, limits)}` : failure;
  return {
    passed,
    total,
    each,
    result: `failed: ${cause ?? `the process ended (${exit === null ? "with its sandbox" : `exit ${exit}`}) before the tests did`}`,
  };
}

function remember<K, V>(memory: Map<K, V>, key: K, make: () => V): V {
  const value = memory.get(key) ?? make();
  memory.set(key, value);
  return value;
}
