import { isPythonBenchmark } from "../bench/python.js";
import type { Benchmark } from "../bench/types.js";

/** Shorter lines, such as `return result`, belong to no task in particular, and count only with the next. */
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
    const lines = text
      .split("\n")
      .map((line) => squeezed(line.replace(/^\s*(assert\b|(import|from) .*)/, "")))
      .filter(Boolean);
    for (const [at, line] of lines.entries()) {
      const piece = line.length >= SHORTEST ? line : line + (lines[at + 1] ?? "");
      if (piece.length >= SHORTEST) this.#lines.add(piece);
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
