import { existsSync, readFileSync, realpathSync } from "node:fs";
import { UsageError } from "../config/errors.js";
import { writeWhole } from "../config/files.js";
import { fingerprint } from "../config/hash.js";
import { cached, packaged } from "../config/paths.js";
import type { Pool } from "../sandbox/sandbox.js";
import { findPython } from "../sandbox/system.js";
import type { Job, Outcome } from "../sandbox/types.js";
import type { PythonTask } from "./types.js";

const LIMITS = { cpuSeconds: 300, memoryBytes: 4 * 2 ** 30 };
/** Shorter tests compile faster than they would be found on disk. */
const WORTH_KEEPING = 2000;
/** The fork costs more than the short tests of one task, so those of this many share it. */
const BATCH = 64;

/** Gives a task's hidden tests as bytecode in base64, made once, in a process that no answer has touched. */
export function testCompiler(pool: Pool, known: readonly PythonTask[]): (task: PythonTask) => Promise<string> {
  const short = known.filter((task) => !isCostly(task));
  const places = new Map(short.map((task, index) => [task, index]));
  const made = new Map<PythonTask, () => Promise<string>>();
  const make = (task: PythonTask): Promise<string> => {
    const place = places.get(task);
    const batch = place === undefined ? [task] : short.slice(place - (place % BATCH), place - (place % BATCH) + BATCH);
    const lines = isCostly(task) && !task.place ? compileAndKeep(task, pool) : compile(batch, pool);
    const lineOf = async (index: number): Promise<string> => (await lines)[index] ?? "";
    for (const [index, member] of batch.entries()) made.set(member, () => lineOf(index));
    return lineOf(batch.indexOf(task));
  };
  return (task) => made.get(task)?.() ?? make(task);
}

/** Those of the Plus benchmarks are. */
export function isCostly({ rehearsed, hiddenTests }: PythonTask): boolean {
  return rehearsed || hiddenTests.some((test) => test.length > WORTH_KEEPING);
}

/** Throws if the tests of one of a user's own tasks are not valid Python. */
export async function lintTests(tasks: readonly PythonTask[], pool: Pool): Promise<void> {
  const own = tasks.filter(({ place }) => place);
  if (own.length === 0) return;
  const { exit, limit, output } = await runAlone({ kind: "lint", tasks: own.map((task) => task.hiddenTests) }, pool);
  if (exit === 0) return;
  const fault = /^\[(\d+), (".*")\]$/m.exec(output);
  if (!fault) throw new UsageError(`cannot compile the tests: ${limit ?? output.split("\n").at(-2)}`);
  throw new UsageError(`${own[Number(fault[1])]?.place}: a test is not Python (${JSON.parse(fault[2] ?? "")})`);
}

async function compileAndKeep(task: PythonTask, pool: Pool): Promise<string[]> {
  const file = cached("tests", fingerprint([compilerIdentity(), sourcesOf(task)]));
  if (existsSync(file)) return [readFileSync(file, "base64")];
  const [line = ""] = await compile([task], pool);
  try {
    writeWhole(file, Buffer.from(line, "base64"));
  } catch {
    // A read-only cache costs only time.
  }
  return [line];
}

async function compile(tasks: readonly PythonTask[], pool: Pool): Promise<string[]> {
  const { exit, limit, output, result } = await runAlone({ kind: "compile", tasks: tasks.map(sourcesOf) }, pool);
  const lines = result.toString().split("\n");
  if (exit === 0) return lines;
  const failed = tasks[lines.length - 1]?.id;
  throw new UsageError(`cannot prepare the tests of ${failed}: ${limit ?? output.split("\n").at(-2)}`);
}

function sourcesOf({ prompt, setup, entry, hiddenTests: tests, rehearsed, reference, place }: PythonTask): object {
  return { prompt, setup, tests, entry, rehearsal: rehearsed ? reference : null, guarded: !!place };
}

function runAlone(job: Job, pool: Pool): Promise<Outcome> {
  const sandbox = pool.open();
  return sandbox.run(job, { limits: LIMITS, last: true }).finally(sandbox.close);
}

let identity: string | undefined;

/** Bytecode belongs to one version of Python, which the real name of its program tells. */
function compilerIdentity(): string {
  const source = (name: string): string => readFileSync(packaged("src", "sandbox", "python", "hmm", name), "utf8");
  identity ??= fingerprint([
    realpathSync(findPython().path),
    source("compiler.py"),
    source("suite.py"),
    source("plain.py"),
  ]);
  return identity;
}
