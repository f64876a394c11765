import { z } from "zod";
import { readText } from "../config/files.js";
import { fingerprint } from "../config/hash.js";
import { packaged } from "../config/paths.js";
import { loadYaml } from "../config/yaml.js";
import type { PythonTask } from "../score/types.js";
import { DATASETS, readDataset } from "./data.js";
import { seededPartition } from "./partition.js";
import { type PythonBenchmark, pythonBenchmark } from "./python.js";

interface Row {
  readonly task_id: string;
  readonly class_name: string;
  readonly skeleton: string;
  readonly import_statement: readonly string[];
  readonly solution_code: string;
  readonly test: string;
  readonly methods_info: readonly { readonly method_name: string; readonly test_class: string }[];
}

export interface ClassTask extends PythonTask {
  /** What the skeleton asks for, each with the positions of its own hidden tests. */
  readonly methods: readonly { readonly name: string; readonly tests: readonly number[] }[];
}

const listsSchema = z.strictObject({
  left_out: z.array(z.int()),
  wrong_examples: z.record(z.string(), z.array(z.string())),
});
/** CPU seconds for one test, where one is not enough. The reference of the puzzle takes about five. */
const SLOW: Readonly<Record<string, number>> = { ClassEval_35: 20 };

export async function loadClassEval(): Promise<PythonBenchmark> {
  const lists = loadYaml(packaged("datasets", "classeval.yaml"), listsSchema);
  const harness = readText(packaged("datasets", "classeval.py"));
  const tasks = (await readDataset<Row>(DATASETS.classeval)).flatMap((row, number) =>
    lists.left_out.includes(number) ? [] : [taskOf(row, harness, lists.wrong_examples[number] ?? [])],
  );
  return pythonBenchmark({
    name: "classeval",
    tasks,
    dataSha256: fingerprint([DATASETS.classeval.sha256, lists]),
    protocol: { public_tests: "examples", partition: "seeded", partial_credit: true },
    partition: seededPartition(tasks),
    modules: [],
  });
}

export function isClassTask(task: PythonTask): task is ClassTask {
  return "methods" in task;
}

function taskOf(row: Row, harness: string, wrongExamples: readonly string[]): ClassTask {
  const { class_name: name, skeleton, methods_info } = row;
  const seconds = SLOW[row.task_id] ?? 1;
  const tests = testsOf(row.test, seconds);
  const methods = methods_info.map(({ method_name, test_class }) => ({
    name: method_name,
    tests: tests.flatMap(({ group }, index) => (group === test_class.trim() ? [index] : [])),
  }));
  const shown = methods.filter((method) => !wrongExamples.includes(method.name));
  return {
    id: row.task_id.replace("_", "/"),
    family: name.replace(/\d+$/, ""),
    instruction: `${skeleton.trim()}\n\nWrite this Python class in full, without its docstrings.`,
    prompt: row.import_statement.map((line) => `${line}\n`).join(""),
    entry: [name],
    setup: "",
    publicTests: [
      methods.map((method) => `${name}.${method.name}`).join("\n"),
      ...shown.map((method) => examplesOf(skeleton, method.name)).filter((source) => source.includes("assert ")),
    ],
    hiddenTests: tests.map(({ source }) => `${harness}\n${source}`),
    reference: row.solution_code,
    cpuSeconds: 3 * seconds + tests.length,
    methods,
  };
}

/** Each test method as a program of its own. */
function testsOf(file: string, seconds: number): { group: string; source: string }[] {
  const plain = file.replace(/^import unittest$/m, "").replaceAll("unittest.TestCase", "__TestCase__");
  const [imports, ...classes] = plain.split(/^(?=class +\w+\(__TestCase__\))/m);
  return classes.flatMap((code) => {
    const group = /\w+(?=\()/.exec(code)?.[0] ?? "";
    return [...code.matchAll(/^ +def (test\w*)\(/gm)].map(([, test]) => ({
      group,
      source: `${imports}${code}\n__run__(${group}(), "${test}", ${seconds})`,
    }));
  });
}

/** The session in a method's docstring, with each value that it shows turned into an assert. */
function examplesOf(skeleton: string, method: string): string {
  const body = skeleton.split(/^(?= +def )/m).find((part) => part.trimStart().startsWith(`def ${method}(`)) ?? "";
  const [, ...examples] = body.split(/^ *>>> */m);
  const statements = examples.map((example) => {
    const [statement = "", ...rest] = example.split(/\n\s*\n|"""/)[0]?.split("\n") ?? [];
    const value = rest.map((line) => line.trim()).join(" ");
    return value.trim() ? `assert (got := ${statement.trim()}) == (${value.trim()}), got` : statement.trim();
  });
  return statements.join("\n");
}
