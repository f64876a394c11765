import { UsageError } from "../config/errors.js";
import type { Receipt } from "../graph/types.js";
import type { Sandbox, SandboxMode } from "../sandbox/types.js";
import { lintTests } from "../score/compile.js";
import { Judge } from "../score/judge.js";
import type { PythonTask } from "../score/types.js";
import { type CodingBenchmark, codingEnvironment, receiptOf } from "./coding.js";
import type { Benchmark, Environment, Stage, StageOptions } from "./types.js";

/** A benchmark whose answers are solution.py files, which `hmm score` can therefore judge too. */
export interface PythonBenchmark extends CodingBenchmark {
  readonly tasks: readonly PythonTask[];
  /** Packages that its tests import. */
  readonly modules: readonly string[];
}

type Facts = Omit<PythonBenchmark, "start" | "references">;

const CHECK =
  /^(?:\/usr\/bin\/)?python3?(?:[ \t]+-[uB])*[ \t]+(["']?)(?:\.\/|\/workspace\/)?check\.py\1(?:[ \t]+2>&1)?$/;
const CHECK_OUTPUT_BYTES = 2000;

export function pythonBenchmark(facts: Facts): PythonBenchmark {
  const tasks = new Map(facts.tasks.map((task) => [task.id, task]));
  const start: Benchmark["start"] = async ({ sandbox: mode, mounts, sockets }): Promise<Stage> => {
    const judge = await startJudge(facts, mode, { mounts, sockets });
    const open = (id: string): Promise<Environment> => {
      const task = tasks.get(id);
      return task ? openTask(judge, task) : Promise.reject(new UsageError(`${facts.name} has no task "${id}"`));
    };
    return { open, close: judge.pool.close };
  };
  const filesOf = ({ reference }: PythonTask) => (reference === null ? null : { "solution.py": reference });
  const references = new Map(facts.tasks.map((task) => [task.id, filesOf(task)]));
  const cpuSeconds = new Map(facts.tasks.flatMap((task) => (task.cpuSeconds ? [[task.id, task.cpuSeconds]] : [])));
  return { ...facts, start, references, cpuSeconds };
}

/** Fails now, before a token is spent, if there is no sandbox or a user's tests are not Python. */
export async function startJudge(
  { tasks, modules }: Facts,
  mode: SandboxMode,
  visible: Omit<StageOptions, "sandbox"> = {},
): Promise<Judge> {
  const judge = new Judge(mode, modules, { ...visible, tasks });
  try {
    await judge.pool.warm();
    await lintTests(tasks, judge.pool);
    return judge;
  } catch (error) {
    await judge.pool.close();
    throw error;
  }
}

export function isPythonBenchmark(benchmark: Benchmark): benchmark is PythonBenchmark {
  return "modules" in benchmark;
}

async function openTask(judge: Judge, task: PythonTask): Promise<Environment> {
  await judge.prepare(task);
  const sandbox = judge.pool.open();
  await sandbox.write([{ path: "check.py", content: checkScript(task) }]);
  return codingEnvironment(sandbox, {
    instruction: task.instruction,
    answerFile: "solution.py",
    checkCommand: "python check.py",
    isCheck: (command) => CHECK.test(command),
    check: () => check(judge, task, sandbox),
    shell: (command) => sandbox.exec(["bash", "-c", command]),
    async score() {
      const { passed, total } = await judge.workspace(task, sandbox);
      return { passed, total };
    },
  });
}

async function check(judge: Judge, task: PythonTask, sandbox: Sandbox): Promise<Receipt> {
  const outcome = await judge.patiently(task, async (time) => {
    const limits = { ...sandbox.limits, ...time, keptBytes: CHECK_OUTPUT_BYTES };
    return { ...(await sandbox.run({ kind: "script", path: "check.py" }, { limits })), limits };
  });
  const { limit, limits, output } = outcome;
  // How much a runaway solution printed is a matter of timing, and would make the same episode differ.
  if (limit) return receiptOf({ ...outcome, output: "", partial: output !== "" }, limits);
  // What the check left word to say, should it not get to its verdict. See `testify` in check.py.
  const lastWords = outcome.result.at(-1) ? outcome.result.toString() : "";
  return receiptOf(lastWords ? { ...outcome, exit: 1, output: output + lastWords } : outcome, limits);
}

/** JSON's strings and lists are Python's too. */
function checkScript({ entry, publicTests, setup, prompt }: PythonTask): string {
  const given = Object.entries({ entry, tests: publicTests, setup, prompt }).filter(([, value]) => value !== "");
  const lines = given.map(([name, value]) => `    ${name}=${JSON.stringify(value)},\n`);
  return `# Runs the public tests against solution.py.\nfrom hmm.check import check\n\ncheck(\n${lines.join("")})\n`;
}
