import { existsSync, statSync } from "node:fs";
import { availableParallelism } from "node:os";
import pLimit from "p-limit";
import { loadBenchmark } from "../bench/load.js";
import { isPythonBenchmark, startJudge } from "../bench/python.js";
import { UsageError } from "../config/errors.js";
import type { SandboxMode } from "../sandbox/types.js";
import { withMembers } from "../score/jsonl.js";
import type { Judge } from "../score/judge.js";
import type { PythonTask, Verdict } from "../score/types.js";
import { type PassAtK, passAtK, type Tally } from "./pass-at-k.js";
import { writeResults } from "./results.js";
import { readSamples, type Sample } from "./samples.js";

export interface ScoreOptions {
  readonly bench: string;
  readonly out?: string;
  readonly k?: readonly number[];
  readonly sandbox: SandboxMode;
  onProgress(done: number, total: number | null): void;
}

export interface Summary {
  readonly benchmark: string;
  readonly tasks: number;
  readonly benchmark_tasks: number;
  readonly samples: number;
  readonly passed: number;
  readonly timed_out: number;
  /** Samples that failed on an import, and might pass where that package is installed. */
  readonly missing_modules: number;
  /** For each k that every task has enough samples for. */
  readonly pass_at_k: readonly PassAtK[];
}

/** Two batches are in memory at a time. */
const BATCH = { samples: 1000, characters: 2 ** 23 };

export async function scoreFile(file: string, options: ScoreOptions): Promise<Summary> {
  const benchmark = await loadBenchmark(options.bench);
  if (!isPythonBenchmark(benchmark)) {
    throw new UsageError(`the answers of ${benchmark.name} are not single Python programs: use hmm run for it`);
  }
  const samples = (): AsyncGenerator<Sample> => readSamples(file, benchmark.name, benchmark.tasks);
  // A fault in the last line is found before the first is run. A pipe can be read only once.
  const total = existsSync(file) && statSync(file).isFile() ? await count(samples()) : null;
  const judge = await startJudge(benchmark, options.sandbox);
  const tallies = new Map<PythonTask, Tally>();
  const sums = { samples: 0, passed: 0, timed_out: 0, missing_modules: 0 };
  const record = ({ task, text }: Sample, { result }: Verdict): string => {
    const passed = result === "passed";
    const tally = tallies.get(task) ?? { samples: 0, passed: 0 };
    tallies.set(task, { samples: tally.samples + 1, passed: tally.passed + Number(passed) });
    sums.passed += Number(passed);
    sums.timed_out += Number(result === "timed out");
    sums.missing_modules += Number(result.startsWith("failed: ModuleNotFoundError"));
    options.onProgress(++sums.samples, total);
    return `${withMembers(text, { result, passed })}\n`;
  };
  async function* rows(): AsyncGenerator<string> {
    yield* judgeAll(judge, samples(), record);
    if (sums.samples === 0) throw new UsageError(`${file} has no samples`);
  }
  await writeResults(options.out ?? "/dev/null", rows()).finally(judge.pool.close);
  const counts = [...tallies].sort(([a], [b]) => (a.id < b.id ? -1 : 1)).map(([, tally]) => tally);
  const possible = (options.k ?? [1, 10, 100]).filter((k) => counts.every(({ samples }) => samples >= k));
  const pass_at_k = possible.map((k) => passAtK(counts, k));
  return {
    benchmark: benchmark.name,
    tasks: tallies.size,
    benchmark_tasks: benchmark.tasks.length,
    ...sums,
    pass_at_k,
  };
}

/** The rows in their order. The next batch is queued before this one is awaited, so no core waits for a slow sample. */
async function* judgeAll(judge: Judge, samples: AsyncIterable<Sample>, row: (s: Sample, v: Verdict) => string) {
  const limit = pLimit(availableParallelism() + 1);
  const start = (batch: readonly Sample[]): Promise<string[]> => {
    const slowFirst = [...batch.entries()].sort(([, a], [, b]) => (b.task.cpuSeconds ?? 0) - (a.task.cpuSeconds ?? 0));
    const rows: string[] = [];
    const judged = limit.map(slowFirst, async ([index, sample]) => {
      rows[index] = row(sample, await judge.answer(sample.task, sample.answer));
    });
    return judged.then(() => rows);
  };
  let previous = start([]);
  try {
    for await (const batch of batches(samples)) {
      const next = start(batch);
      next.catch(() => {}); // It is thrown when its turn comes.
      yield (await previous).join("");
      previous = next;
    }
    yield (await previous).join("");
  } finally {
    limit.clearQueue();
  }
}

async function* batches(samples: AsyncIterable<Sample>): AsyncGenerator<Sample[]> {
  let [batch, characters]: [Sample[], number] = [[], 0];
  for await (const sample of samples) {
    batch.push(sample);
    characters += sample.text.length;
    if (batch.length < BATCH.samples && characters < BATCH.characters) continue;
    yield batch;
    [batch, characters] = [[], 0];
  }
  yield batch;
}

async function count(items: AsyncIterable<unknown>): Promise<number> {
  let total = 0;
  for await (const _ of items) total++;
  return total;
}
