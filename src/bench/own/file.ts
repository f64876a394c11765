import { basename, extname } from "node:path";
import { z } from "zod";
import { UsageError } from "../../config/errors.js";
import { fingerprint } from "../../config/hash.js";
import { validate } from "../../config/yaml.js";
import type { PythonTask } from "../../score/types.js";
import { remark } from "../../terminal/text.js";
import { seededPartition } from "../partition.js";
import { type PythonBenchmark, pythonBenchmark } from "../python.js";
import { withFamilies } from "./families.js";
import { type Row, readRows } from "./rows.js";
import { runnable, testsOf } from "./tests.js";

const text = z.string().transform((value) => value.replace(/\r\n?/g, "\n").trim());
const label = z.union([text, z.number().transform(String)], "expected a name or a number");
const tests = z.union([text, z.array(text)], 'expected text, or a list of texts (in YAML, quote one that holds ": ")');

export const taskSchema = z.object({
  id: label,
  family: label.optional(),
  prompt: text,
  public_tests: tests.default([]),
  hidden_tests: tests,
  reference: text.optional(),
  entry_point: text.pipe(z.string().regex(/^[\p{L}_][\p{L}\p{N}_]*$/u, "expected a Python name")).optional(),
  cpu_seconds: z.coerce.number().positive().max(3600).optional(),
});

/** A user's own Python tasks, from JSON Lines, YAML or CSV. The same tasks give the same hashes in any of them. */
export async function loadTaskFile(file: string): Promise<PythonBenchmark> {
  const rows = await readRows(file);
  const tasks = withFamilies(rows.map(parseRow), file).map(taskOf);
  const columns = new Set(rows.flatMap(({ data }) => Object.keys(data)));
  const unknown = [...columns].filter((column) => !Object.hasOwn(taskSchema.shape, column));
  if (unknown.length > 0) remark(`${file}: ignoring ${unknown.map((column) => `"${column}"`).join(", ")}`);
  return pythonBenchmark({
    name: basename(file, extname(file)),
    tasks,
    dataSha256: fingerprint(tasks.map(({ place, ...content }) => content)),
    protocol: { partition: "seeded" },
    partition: seededPartition(tasks),
    modules: [],
  });
}

function parseRow({ place, data }: Row) {
  const row = validate(taskSchema, [{ name: place, data, locate: () => place }]);
  return { ...row, place, text: row.prompt };
}

function taskOf(row: ReturnType<typeof parseRow> & { family: string }): PythonTask {
  const { id, family, place, prompt, reference = null } = row;
  const [shown, hidden] = [testsOf(row.public_tests), testsOf(row.hidden_tests)];
  if (hidden.length === 0) throw new UsageError(`${place}: "hidden_tests" is empty`);
  const used = new Set([...shown, ...hidden].join("\n").match(/(?<![.\w])\w+(?=\s*[(.])/g));
  const defined = [...(reference ?? "").matchAll(/^(?:def|class) +(\w+)/gm)].map(([, name = ""]) => name);
  const entry = row.entry_point ? [row.entry_point] : defined.filter((name) => used.has(name));
  const prepare = (sources: readonly string[]): string[] => sources.map((test) => runnable(test, entry, place));
  return {
    id,
    family,
    place,
    instruction: [prompt, ...shown.filter((test) => !prompt.includes(test))].join("\n"),
    prompt: "",
    entry,
    setup: "",
    publicTests: prepare(shown),
    hiddenTests: prepare([...new Set([...shown, ...hidden])]),
    reference,
    cpuSeconds: row.cpu_seconds,
  };
}
