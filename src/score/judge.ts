import { randomUUID } from "node:crypto";
import { UsageError } from "../config/errors.js";
import type { Score } from "../ledger/events.js";
import { describeLimit } from "../sandbox/limits.js";
import { createPool, type Pool } from "../sandbox/sandbox.js";
import type { Limits, Outcome, Sandbox, SandboxMode } from "../sandbox/types.js";

/** A task whose answer is Python, tested by Python. */
export interface PythonTask {
  readonly id: string;
  readonly family: string;
  readonly instruction: string;
  /** Code that an answer may continue or rely on: HumanEval's prompt. */
  readonly prompt: string;
  /** The names that an answer has to define. */
  readonly entry: readonly string[];
  /** Runs before the tests. */
  readonly setup: string;
  readonly publicTests: readonly string[];
  /** All that is graded. */
  readonly hiddenTests: readonly string[];
  readonly reference: string | null;
  readonly cpuSeconds?: number;
}

/** A completion continues the task's prompt; anything else is a whole program. */
export interface Answer {
  readonly text: string;
  readonly completion: boolean;
}

export interface Verdict extends Score {
  /** `passed`, `timed out`, or `failed: ` and the cause. */
  readonly result: string;
}

export const CPU_SECONDS = 3;
/** An answer may take this many times as long as the reference. */
const SLACK = 4;
/** Preloaded, since so many answers import them. */
const COMMON_MODULES = ["typing", "collections", "itertools", "functools", "heapq", "string", "copy", "hashlib"];

/** The one scorer, for episodes and for files of samples. */
export class Judge {
  readonly pool: Pool;
  readonly #compiled = new Map<PythonTask, Promise<string>>();
  readonly #allowances = new Map<PythonTask, Promise<number>>();

  constructor(mode: SandboxMode, modules: readonly string[]) {
    this.pool = createPool({ mode, preload: [...COMMON_MODULES, ...modules] });
  }

  /** Judges an answer in an empty workspace, up to its first failure. */
  async answer(task: PythonTask, answer: Answer): Promise<Verdict> {
    const run = (limits: Partial<Limits>) => this.#borrow((sandbox) => this.#test(sandbox, task, answer, limits));
    return (await this.patiently(task, run)).verdict;
  }

  /** Judges the solution.py that an episode left, on every test. */
  async workspace(task: PythonTask, sandbox: Sandbox): Promise<Verdict> {
    return (await this.patiently(task, (limits) => this.#test(sandbox, task, null, limits))).verdict;
  }

  /** Runs under the task's time limit. If that is too short for the reference on this machine, runs again with more. */
  async patiently<T extends Outcome>(task: PythonTask, run: (limits: Partial<Limits>) => Promise<T>): Promise<T> {
    const usual = task.cpuSeconds ?? CPU_SECONDS;
    const outcome = await run(timeLimits(usual));
    if (outcome.limit !== "cpu") return outcome;
    const allowed = await remember(this.#allowances, task, () => this.#allowance(task));
    return allowed > usual ? run(timeLimits(allowed)) : outcome;
  }

  /** The hidden tests as bytecode, made once, and apart from any answer. Throws if they are not valid Python. */
  compile(task: PythonTask, sandbox: Sandbox): Promise<string> {
    return remember(this.#compiled, task, async () => {
      const job = { kind: "compile", prompt: task.prompt, setup: task.setup, tests: task.hiddenTests } as const;
      const { exit, output, result } = await sandbox.run(job, { limits: timeLimits(60) });
      if (exit !== 0) throw new UsageError(`the tests of ${task.id} do not compile: ${output}`);
      return result.toString("base64");
    });
  }

  async #allowance(task: PythonTask): Promise<number> {
    if (task.reference === null) return 0;
    const answer = { text: task.reference, completion: false };
    const { limit, cpuSeconds } = await this.#borrow((sandbox) => this.#test(sandbox, task, answer, timeLimits(60)));
    return limit ? 0 : Math.ceil(SLACK * cpuSeconds);
  }

  async #test(sandbox: Sandbox, task: PythonTask, answer: Answer | null, limits: Partial<Limits>) {
    const token = randomUUID();
    const { prompt, entry } = task;
    const compiled = await this.compile(task, sandbox);
    const job = { kind: "judge", token, compiled, prompt, entry, answer, thorough: !answer } as const;
    const outcome = await sandbox.run(job, { limits: { ...limits, keptBytes: 2 }, last: !!answer });
    return { ...outcome, verdict: verdictOf(outcome, token, task.hiddenTests.length, sandbox.limits) };
  }

  async #borrow<T>(use: (sandbox: Sandbox) => Promise<T>): Promise<T> {
    const sandbox = await this.pool.open();
    return use(sandbox).finally(sandbox.close);
  }
}

function timeLimits(cpuSeconds: number): Partial<Limits> {
  return { cpuSeconds, wallSeconds: Math.max(5, cpuSeconds) };
}

function verdictOf({ result, limit, exit }: Outcome, token: string, total: number, limits: Limits): Verdict {
  const lines = result.toString().split("\n");
  const reports = lines.filter((line) => line.startsWith(`${token} `)).map((line) => line.slice(token.length + 1));
  // A limit fails the answer even where it was only noticed after the last test.
  const passed = Math.min(reports.filter((report) => report === "passed").length, limit ? total - 1 : total);
  if (passed === total) return { passed, total, result: "passed" };
  if (limit === "cpu" || limit === "wall") return { passed, total, result: "timed out" };
  const failure = reports.find((report) => report.startsWith("failed "))?.slice("failed ".length);
  const cause = limit ? `reached ${describeLimit(limit, limits)}` : failure;
  return { passed, total, result: `failed: ${cause ?? `the process ended (exit ${exit}) before the tests did`}` };
}

function remember<K, V>(memory: Map<K, V>, key: K, make: () => V): V {
  const value = memory.get(key) ?? make();
  memory.set(key, value);
  return value;
}
