import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { diagnoseBenchmark, diagnoseData } from "../../src/bench/diagnose.js";
import { examplesOf } from "../../src/bench/examples.js";
import { loadBenchmark } from "../../src/bench/load.js";
import { Judge } from "../../src/score/judge.js";
import { needDataset } from "../support/data.js";
import { episode, folderWith } from "./support.js";

const sizes = ({ train, validation, test }) => [train.length, validation.length, test.length];

test.for([
  ["starter", 30],
  ["mbpp", 427],
  ["humaneval", 164],
])("in %s, every reference passes check and score, and no empty answer does", async ([name, count], context) => {
  if (name !== "starter") await needDataset(context, name);
  const [, ...findings] = await diagnoseBenchmark(await loadBenchmark(name), "bubblewrap");
  expect(findings.map(({ detail }) => detail)).toEqual([
    `every reference passes (${count}), and every empty answer fails`,
  ]);
});

test("MBPP keeps its official test split, leaves twins out of the others, and shows one assert", async (context) => {
  await needDataset(context, "mbpp");
  const [first, all] = [await loadBenchmark("mbpp"), await loadBenchmark("mbpp", { publicTests: "all" })];
  expect(sizes(first.partition)).toEqual([112, 38, 257]);
  expect(first.partition.train).not.toContain("Mbpp/608");
  expect(sizes((await loadBenchmark("mbpp", { partition: "seeded" })).partition)).toEqual([85, 85, 257]);
  for (const [index, { instruction, hiddenTests }] of first.tasks.entries()) {
    expect(instruction.endsWith(`\n${hiddenTests[0]}`)).toBe(true);
    expect(all.tasks[index].publicTests).toEqual(hiddenTests);
  }
});

test("HumanEval has the published sizes, and takes a body or a bare function alike in check and score", async (context) => {
  await needDataset(context, "humaneval");
  const { partition, tasks } = await loadBenchmark("humaneval");
  expect(sizes(partition)).toEqual([33, 33, 98]);
  expect(tasks.filter(({ publicTests }) => publicTests.length > 0)).toHaveLength(152);
  const { id, prompt, reference, entry } = tasks[10];
  const { write, check, score } = await episode("humaneval", id);
  for (const from of [prompt.length, prompt.indexOf(`def ${entry[0]}`)]) {
    await write(reference.slice(from));
    expect([(await check()).output, await score()]).toEqual(["Passed.", { passed: 1, total: 1 }]);
  }
});

test.for([
  ["humaneval-plus", 164, [0, 2, 32, 100]],
  ["mbpp-plus", 378, [2, 88, 558, 581, 630, 737, 787, 794]],
])("in %s, the repaired tests pass the references and fail stubs", async ([name, count, numbers], context) => {
  await needDataset(context, name);
  const { tasks, modules } = await loadBenchmark(name);
  expect(tasks).toHaveLength(count);
  const judge = new Judge("bubblewrap", modules);
  onTestFinished(judge.pool.close);
  const chosen = tasks.filter(({ id }) => numbers.includes(Number(id.split("/")[1])));
  expect(chosen).toHaveLength(numbers.length);
  for (const task of chosen) {
    const resultOf = async (text) => (await judge.answer(task, { text, completion: false })).result;
    expect(await resultOf(task.reference), task.id).toBe("passed");
    expect(await resultOf(`def ${task.entry[0]}(*_): return 0`), task.id).toMatch(/^failed/);
  }
});

test("a dataset that is not the pinned file is refused", async () => {
  vi.stubEnv("HMM_DATA_DIR", folderWith({ "sanitized-mbpp.json": "[]" }));
  onTestFinished(vi.unstubAllEnvs);
  await expect(loadBenchmark("mbpp")).rejects.toThrow(/sanitized-mbpp\.json is not the pinned file/);
  expect(diagnoseData()).toContainEqual(expect.objectContaining({ name: "mbpp", status: "fail" }));
});

test("an example is found in any of its spellings, and prose is not taken for one", () => {
  const value = fc.letrec((tie) => ({
    value: fc.oneof(
      fc.integer().map(String),
      fc.string().map((text) => JSON.stringify(text).replaceAll(/f|Input|For/g, "g")),
      fc.array(tie("value"), { maxLength: 3 }).map((items) => `[${items.join(", ")}]`),
    ),
  })).value;
  const spelling = fc.constantFrom(
    ">>> f(A)\n  V",
    "f(A) == V",
    "f(A) ➞ V # why",
    "f(A) should return V.",
    "Input: x = A\n Output: V",
  );
  const property = fc.property(value, value, spelling, (argument, result, form) => {
    const text = form.replace(/[AV]/g, (slot) => (slot === "A" ? argument : result));
    expect(examplesOf(`Note that f(n) = 2 and f(1) = 1 + n.\n  ${text}\n`, "f")).toEqual([
      `assert f(${argument}) == ${result}`,
    ]);
  });
  fc.assert(property, { seed: 1 });
});
