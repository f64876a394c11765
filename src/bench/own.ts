import { basename, extname } from "node:path";
import { z } from "zod";
import { fingerprint } from "../config/hash.js";
import { loadYaml } from "../config/yaml.js";
import type { BenchOptions } from "./load.js";
import { seededPartition } from "./partition.js";
import { pythonBenchmark } from "./python.js";
import type { Benchmark } from "./types.js";

const tests = z.array(z.string());
const text = z.string();
const row = z.object({
  id: text,
  family: text,
  prompt: text,
  public_tests: tests,
  hidden_tests: tests,
  reference: text,
});

export async function loadOwn(path: string, _options: BenchOptions): Promise<Benchmark> {
  const tasks = loadYaml(path, z.array(row)).map((task) => ({
    id: task.id,
    family: task.family,
    instruction: [task.prompt.trim(), ...task.public_tests].join("\n"),
    prompt: "",
    entry: /^def (\w+)/m.exec(task.reference)?.slice(1) ?? [],
    setup: "",
    publicTests: task.public_tests,
    hiddenTests: [...task.public_tests, ...task.hidden_tests],
    reference: task.reference,
  }));
  const facts = { tasks, dataSha256: fingerprint(tasks), partition: seededPartition(tasks), modules: [] };
  return pythonBenchmark({ name: basename(path, extname(path)), protocol: { partition: "seeded" }, ...facts }, true);
}
