import { existsSync } from "node:fs";
import { UsageError } from "../config/errors.js";
import { packaged } from "../config/paths.js";
import type { Benchmark } from "./types.js";

/** A benchmark's `protocol` says which of these applied to it. */
export interface BenchOptions {
  /** How many of MBPP's asserts the task shows and check.py runs. */
  readonly publicTests?: "first" | "all";
  /** `official` holds where a benchmark has splits of its own. */
  readonly partition?: "official" | "seeded";
}

const BENCHMARKS: Record<string, (options: BenchOptions) => Promise<Benchmark>> = {
  starter: async (options) => (await import("./own.js")).loadOwn(packaged("datasets", "starter.yaml"), options),
  mbpp: async (options) => (await import("./mbpp.js")).loadMbpp(options),
  "mbpp-plus": async (options) => (await import("./mbpp.js")).loadMbppPlus(options),
  humaneval: async () => (await import("./humaneval.js")).loadHumanEval("humaneval"),
  "humaneval-plus": async () => (await import("./humaneval.js")).loadHumanEval("humaneval-plus"),
};

/** `reference` is a built-in name, or the path of a user's own task file or folder. */
export async function loadBenchmark(reference: string, options: BenchOptions = {}): Promise<Benchmark> {
  const load = Object.hasOwn(BENCHMARKS, reference) ? BENCHMARKS[reference] : undefined;
  if (load) return load(options);
  if (existsSync(reference)) return (await import("./own.js")).loadOwn(reference, options);
  const names = Object.keys(BENCHMARKS).join(", ");
  throw new UsageError(`"${reference}" is neither a file, a folder nor one of the benchmarks: ${names}`);
}
