import { isPythonBenchmark } from "../bench/python.js";
import type { Benchmark } from "../bench/types.js";

/** Shorter lines, such as `return result`, belong to no task in particular. */
const SHORTEST = 14;

/** Lines of answers and hidden tests, to be recognized in an edit. They are never shown to a proposer. */
export class Answers {
  readonly #lines = new Set<string>();

  constructor(benchmark: Benchmark) {
    for (const task of isPythonBenchmark(benchmark) ? benchmark.tasks : []) {
      for (const text of [task.reference ?? "", ...task.hiddenTests]) this.add(text);
    }
  }

  add(text: string): void {
    for (const line of text.split("\n").map((raw) => squeezed(raw.replace(/^\s*assert\b/, "")))) {
      if (line.length >= SHORTEST && !/^(import|from)/.test(line)) this.#lines.add(line);
    }
  }

  readonly quotedIn = (text: string): boolean => {
    const whole = squeezed(text);
    return [...this.#lines].some((line) => whole.includes(line));
  };
}

function squeezed(text: string): string {
  return text.replace(/\s+/g, "").replaceAll('"', "'");
}
