import type { PythonTask } from "../score/types.js";
import { DATASETS, readDataset } from "./data.js";
import { examplesOf } from "./examples.js";
import { seededPartition } from "./partition.js";
import { withPlusTests } from "./plus.js";
import { type PythonBenchmark, pythonBenchmark } from "./python.js";

interface Row {
  readonly task_id: string;
  readonly prompt: string;
  readonly entry_point: string;
  readonly canonical_solution: string;
  readonly test: string;
}

type Name = "humaneval" | "humaneval-plus";

/** Docstring examples that the reference itself fails, by a part of their text. */
const WRONG_EXAMPLES: Record<string, RegExp> = {
  "HumanEval/47": /- 15\.0/,
  "HumanEval/116": /./,
  "HumanEval/130": /== \d/,
  "HumanEval/148": /\("Venus"\)/,
};

export async function loadHumanEval(name: Name): Promise<PythonBenchmark> {
  const rows = await readDataset<Row>(DATASETS[name]);
  const tasks = rows.map((row): PythonTask => {
    const { task_id: id, prompt, entry_point: entry } = row;
    const docstring = prompt.slice(prompt.lastIndexOf(`def ${entry}(`));
    const task = {
      id,
      family: rows.find((other) => other.entry_point === entry)?.task_id ?? id,
      instruction: `Complete this Python function.\n\n${prompt.trim()}`,
      prompt,
      entry: [entry],
      setup: "",
      publicTests: examplesOf(docstring, entry).filter((example) => !WRONG_EXAMPLES[id]?.test(example)),
      hiddenTests: [`${row.test}\ncheck(${entry})`],
      reference: prompt + row.canonical_solution,
    };
    return name === "humaneval" ? task : withPlusTests(task, task.hiddenTests.join(""));
  });
  return pythonBenchmark({
    name,
    tasks,
    dataSha256: DATASETS[name].sha256,
    protocol: { public_tests: "examples", partition: "seeded" },
    partition: seededPartition(tasks),
    modules: name === "humaneval" ? [] : ["numpy"],
  });
}
