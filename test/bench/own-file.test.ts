import { truncateSync } from "node:fs";
import { join } from "node:path";
import { stringify as csv } from "csv-stringify/sync";
import fc from "fast-check";
import { expect, test } from "vitest";
import { stringify as yaml } from "yaml";
import { diagnoseBenchmark } from "../../src/bench/diagnose.js";
import { loadBenchmark } from "../../src/bench/load.js";
import { folderWith } from "./support.js";

const TASK = {
  id: "a",
  prompt: "Add one.",
  hidden_tests: "assert f(1) == 2",
  reference: "def f(n):\n    return n + 1",
};
const jsonl = (rows) => rows.map((row) => JSON.stringify(row)).join("\n");
const fileWith = (name, content) => join(folderWith({ [name]: content }), name);
const load = (name, content) => loadBenchmark(fileWith(name, content));

test("the same tasks give the same benchmark in every format, however it was saved", async () => {
  const text = fc.string({ unit: fc.constantFrom(..."ab ,;\t\n\"'#:é") }).map((middle) => `x${middle}y`);
  const task = fc.record({ id: fc.nat().map(String), prompt: text, hidden_tests: text.map((t) => `assert ${t}`) });
  const tasks = fc.uniqueArray(task, { selector: ({ id }) => id, minLength: 1, maxLength: 4 });
  const property = fc.asyncProperty(tasks, fc.constantFrom(",", ";", "\t"), async (rows, delimiter) => {
    const windows = (content) => `\ufeff${content}\n\n`.replaceAll("\n", "\r\n");
    const header = ["ID", "Prompt", "Hidden Tests"].join(delimiter);
    const clean = await load("t.jsonl", jsonl(rows));
    for (const [name, content] of [
      ["t.jsonl", windows(jsonl(rows.toReversed()))],
      ["t.yaml", windows(yaml(rows))],
      ["t.csv", csv(rows, { header: true })],
      ["t.csv", windows(`My tasks\n\n${header}\n${delimiter}${delimiter}\n${csv(rows, { delimiter })}`)],
    ]) {
      const { dataSha256, partition } = await load(name, content);
      expect([dataSha256, partition]).toEqual([clean.dataSha256, clean.partition]);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

test("a list of tests may be lines, JSON or Python in one cell", async () => {
  const tests = ["assert f('a') == 1", 'assert f("b") == 2'];
  for (const cell of [tests.join("\n"), JSON.stringify(tests), `["${tests[0]}", '${tests[1]}']`]) {
    const { tasks } = await load("t.csv", csv([{ ...TASK, family: "Lists", hidden_tests: cell }], { header: true }));
    expect(tasks[0]).toMatchObject({ family: "lists", hiddenTests: tests });
  }
});

test("without a family, tasks with the same words are one", async () => {
  const rows = [TASK, { ...TASK, id: "b", prompt: " add  ONE" }, { ...TASK, id: "c", prompt: "Add two." }];
  expect((await load("t.jsonl", jsonl(rows))).partition.families).toEqual({ a: "a", b: "a", c: "c" });
});

test.each([
  ["t.jsonl", jsonl([TASK, TASK]), /t\.jsonl:2: the id "a" is already used at .*t\.jsonl:1/],
  ["t.jsonl", jsonl([TASK, { id: "b", prompt: "p" }]), /t\.jsonl:2: "hidden_tests" is missing/],
  ["t.jsonl", jsonl([{ ...TASK, hidden_tests: ["f(1) == 2"] }]), /t\.jsonl:1: the test .* asserts nothing/],
  ["t.jsonl", jsonl([{ ...TASK, hidden_tests: "def test_f(tmp):\n  assert f" }]), /nothing calls .* test_f/],
  ["t.jsonl", "", /has no tasks/],
  ["t.yaml", yaml([TASK, { ...TASK, id: "b", prompt: null }]), /t\.yaml:7: "prompt" is missing/],
  ["t.csv", 'id,prompt,hidden_tests\na,"two\nlines",assert 1\nb,p,assert f(1, 2)', /t\.csv:4: more cells/],
  ["t.csv", 'id,prompt,hidden_tests\na,"open,assert 1\n', /t\.csv:2: Quote Not Closed/],
  ["t.csv", "a,p,assert 1", /t\.csv:1: expected a header/],
  ["t.txt", "", /ends in \.jsonl, \.yaml or \.csv/],
])("a fault in %s is named with its line (%#)", async (name, content, message) => {
  await expect(load(name, content)).rejects.toThrow(message);
});

test("a file past the limit is refused unread", async () => {
  const file = fileWith("t.jsonl", "");
  truncateSync(file, 2 ** 31);
  await expect(loadBenchmark(file)).rejects.toThrow(/larger than the limit of 128 MiB/);
});

test("a test that is not Python stops the start", async () => {
  const { start } = await load("t.jsonl", jsonl([TASK, { ...TASK, id: "b", hidden_tests: "assert f(1) = 2" }]));
  await expect(start({ sandbox: "bubblewrap" })).rejects.toThrow(/t\.jsonl:2: a test is not Python .*f\(1\) = 2/);
});

test("test functions are called, and doctor names the tasks whose reference fails or that test nothing", async () => {
  const rows = [
    TASK,
    { ...TASK, id: "called", hidden_tests: "from solution import f\ndef test_f():\n    assert f(1) == 3" },
    { ...TASK, id: "checked", entry_point: "f", hidden_tests: "def check(candidate):\n    assert candidate(1) == 3" },
    { ...TASK, id: "guarded", hidden_tests: 'if __name__ == "__main__":\n    assert f(1) == 3' },
    { id: "idle", prompt: "Anything.", hidden_tests: "assert True" },
  ];
  const findings = await diagnoseBenchmark(await loadBenchmark(fileWith("t.jsonl", jsonl(rows))), "bubblewrap");
  expect(findings.filter(({ status }) => status === "fail").map(({ name, detail }) => `${name}: ${detail}`)).toEqual([
    "called: the reference passes 0 of 1 hidden tests",
    "checked: the reference passes 0 of 1 hidden tests",
    "guarded: the reference passes 0 of 1 hidden tests",
    "idle: an empty answer passes",
  ]);
});
