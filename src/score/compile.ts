import { existsSync, readFileSync, realpathSync } from "node:fs";
import { UsageError } from "../config/errors.js";
import { writeWhole } from "../config/files.js";
import { fingerprint } from "../config/hash.js";
import { cached, packaged } from "../config/paths.js";
import { findPython } from "../sandbox/system.js";
import type { Sandbox } from "../sandbox/types.js";
import type { PythonTask } from "./types.js";

const LIMITS = { cpuSeconds: 300, memoryBytes: 4 * 2 ** 30 };
/** Shorter tests compile faster than they would be found on disk. */
const WORTH_KEEPING = 2000;

/** The hidden tests as bytecode, in base64. Those of the Plus benchmarks are costly, and kept in the cache. */
export async function compileTests(task: PythonTask, sandbox: Sandbox): Promise<string> {
  const { prompt, setup, entry, hiddenTests: tests } = task;
  const rehearsal = task.rehearsed ? task.reference : null;
  const job = { kind: "compile", prompt, setup, tests, entry, rehearsal, guarded: !!task.place } as const;
  const costly = rehearsal || tests.some((test) => test.length > WORTH_KEEPING);
  const file = costly && !task.place ? cached("tests", fingerprint([compilerIdentity(), job])) : null;
  if (file && existsSync(file)) return readFileSync(file, "base64");
  const { exit, limit, output, result } = await sandbox.run(job, { limits: LIMITS });
  if (exit !== 0) throw new UsageError(`cannot prepare the tests of ${task.id}: ${limit ?? output.split("\n").at(-2)}`);
  try {
    if (file) writeWhole(file, result);
  } catch {
    // A read-only cache costs only time.
  }
  return result.toString("base64");
}

/** Throws if the tests of one of a user's own tasks are not valid Python. */
export async function lintTests(tasks: readonly PythonTask[], sandbox: Sandbox): Promise<void> {
  const own = tasks.filter(({ place }) => place);
  if (own.length === 0) return;
  const job = { kind: "lint", tasks: own.map(({ hiddenTests }) => hiddenTests) } as const;
  const { exit, limit, output } = await sandbox.run(job, { limits: LIMITS });
  if (exit === 0) return;
  const fault = /^\[(\d+), (".*")\]$/m.exec(output);
  if (!fault) throw new UsageError(`cannot compile the tests: ${limit ?? output.split("\n").at(-2)}`);
  throw new UsageError(`${own[Number(fault[1])]?.place}: a test is not Python (${JSON.parse(fault[2] ?? "")})`);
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
