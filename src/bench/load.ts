import { existsSync, statSync } from "node:fs";
import { UsageError } from "../config/errors.js";
import { packaged } from "../config/paths.js";
import type { Benchmark, BenchOptions } from "./types.js";

/** A benchmark's `protocol` says which of these applied to it. */
const BENCHMARKS: Record<string, (options: BenchOptions) => Promise<Benchmark>> = {
  starter: () => loadOwn(packaged("datasets", "starter.yaml")),
  mbpp: async (options) => (await import("./mbpp.js")).loadMbpp(options),
  "mbpp-plus": async (options) => (await import("./mbpp.js")).loadMbppPlus(options),
  humaneval: async () => (await import("./humaneval.js")).loadHumanEval("humaneval"),
  "humaneval-plus": async () => (await import("./humaneval.js")).loadHumanEval("humaneval-plus"),
  classeval: async () => (await import("./classeval.js")).loadClassEval(),
  miniwob: async (options) => (await import("./miniwob/benchmark.js")).loadMiniwob("miniwob", options),
  "miniwob-all": async (options) => (await import("./miniwob/benchmark.js")).loadMiniwob("miniwob-all", options),
};

export const BENCHMARK_NAMES = Object.keys(BENCHMARKS);

/** `reference` is a built-in name, or the path of a user's own task file, folder or module. */
export async function loadBenchmark(reference: string, options: BenchOptions = {}): Promise<Benchmark> {
  const load = Object.hasOwn(BENCHMARKS, reference) ? BENCHMARKS[reference] : undefined;
  if (load) return load(options);
  if (existsSync(reference)) return loadOwn(reference);
  const names = BENCHMARK_NAMES.join(", ");
  throw new UsageError(`"${reference}" is neither a file, a folder nor one of the benchmarks: ${names}`);
}

async function loadOwn(path: string): Promise<Benchmark> {
  if (statSync(path).isDirectory()) return (await import("./own/folder.js")).loadTaskFolders(path);
  if (/\.[cm]?js$/.test(path)) return (await import("./own/module.js")).loadModule(path);
  return (await import("./own/file.js")).loadTaskFile(path);
}
