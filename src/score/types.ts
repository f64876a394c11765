import type { Score } from "../ledger/events.js";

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
  readonly memoryBytes?: number;
  /** The time limit holds for each call of the solution, not for all together. */
  readonly timedPerCall?: boolean;
  /** The tests ask `__known__(index, value)` whether the reference gave that very value, which spares running it. */
  readonly rehearsed?: boolean;
  /** A user's own task has the file and line that it came from. Its tests may compare what methods return. */
  readonly place?: string;
}

/** A completion continues the task's prompt; anything else is a whole program. */
export interface Answer {
  readonly text: string;
  readonly completion: boolean;
}

export interface Verdict extends Score {
  /** Whether each hidden test passed, in their order. One that was never reached did not. */
  readonly each: readonly boolean[];
  /** `passed`, `timed out`, or `failed: ` and the cause. */
  readonly result: string;
}
