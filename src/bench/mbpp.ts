import type { PythonTask } from "../score/types.js";
import { DATASETS, readDataset } from "./data.js";
import { givenPartition, type SplitName, seededPartition } from "./partition.js";
import { withPlusTests } from "./plus.js";
import { type PythonBenchmark, pythonBenchmark } from "./python.js";
import type { BenchOptions } from "./types.js";

interface Row {
  readonly task_id: number;
  readonly prompt: string;
  readonly code: string;
  readonly test_imports: readonly string[];
  readonly test_list: readonly string[];
}

/** Near-identical tasks, model-labelled: one's reference passes the other's asserts. */
const TWINS = [
  ...[
    [4, 232],
    [67, 608],
    [69, 576],
    [71, 141, 428, 635],
    [90, 562],
    [104, 569],
    [145, 588],
  ],
  ...[
    [161, 769],
    [405, 808],
    [412, 629],
    [426, 554],
    [434, 756],
    [451, 800],
    [591, 625],
  ],
];

/** CPU seconds for the tasks whose references are slow. */
const SLOW: Record<number, number> = { 123: 15 };

export async function loadMbpp(options: BenchOptions): Promise<PythonBenchmark> {
  const rows = await readDataset<Row>(DATASETS.mbpp);
  const tasks = rows.map((row) => taskOf(row, options));
  return assemble("mbpp", tasks, options);
}

/** MBPP+ keeps the ids and the shown asserts of MBPP, and grades on about a hundred inputs. */
export async function loadMbppPlus(options: BenchOptions): Promise<PythonBenchmark> {
  const rows = await readDataset<Row & { test: string }>(DATASETS["mbpp-plus"]);
  const tasks = rows.map((row) => withPlusTests(taskOf(row, options), row.test));
  return assemble("mbpp-plus", tasks, options);
}

function assemble(name: "mbpp" | "mbpp-plus", tasks: readonly PythonTask[], options: BenchOptions): PythonBenchmark {
  const { publicTests = "first", partition = "official" } = options;
  return pythonBenchmark({
    name,
    tasks,
    dataSha256: DATASETS[name].sha256,
    protocol: { public_tests: publicTests, partition },
    partition: partition === "official" ? givenPartition(tasks, officialSplit) : seededPartition(tasks),
    modules: name === "mbpp" ? [] : ["numpy"],
  });
}

function taskOf(row: Row, { publicTests }: BenchOptions): PythonTask {
  const shown = publicTests === "all" ? row.test_list : row.test_list.slice(0, 1);
  // The asserts of task 596 use sys without importing it.
  const imports = [...row.test_imports, ...(row.test_list.some((line) => /\bsys\./.test(line)) ? ["import sys"] : [])];
  return {
    id: `Mbpp/${row.task_id}`,
    family: `Mbpp/${TWINS.find((twins) => twins.includes(row.task_id))?.[0] ?? row.task_id}`,
    instruction: [row.prompt.trim(), ...shown].join("\n"),
    prompt: "",
    entry: [entryOf(row)],
    setup: imports.join("\n"),
    publicTests: shown,
    hiddenTests: row.test_list,
    reference: row.code,
    cpuSeconds: SLOW[row.task_id],
  };
}

/** The first function that the first assert calls and the reference defines. */
function entryOf({ task_id, code, test_list }: Row): string {
  const called = [...(test_list[0] ?? "").matchAll(/(\w+)\s*\(/g)].map(([, name = ""]) => name);
  const entry = called.find((name) => new RegExp(`^def\\s+${name}\\s*\\(`, "m").test(code));
  if (!entry) throw new Error(`MBPP task ${task_id} has no entry point.`);
  return entry;
}

function officialSplit({ id }: PythonTask): SplitName | null {
  const number = Number(id.split("/")[1]);
  if (number <= 10) return null; // The few-shot examples.
  if (number <= 510) return "test";
  return number <= 600 ? "validation" : "train";
}
