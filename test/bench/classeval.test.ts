import { join } from "node:path";
import { expect, test } from "vitest";
import { diagnoseBenchmark } from "../../src/bench/diagnose.js";
import { loadBenchmark } from "../../src/bench/load.js";
import { hmm, scratch } from "../support/cli.js";
import { ledgerOf, write } from "../support/coder.js";
import { needDataset } from "../support/data.js";
import { startServer } from "../support/server.js";
import { episode } from "./support.js";

test("in ClassEval, every reference passes check and score, and every method has tests of its own", async (context) => {
  await needDataset(context, "classeval");
  const benchmark = await loadBenchmark("classeval");
  expect((await diagnoseBenchmark(benchmark, "bubblewrap")).map(({ detail }) => detail)).toEqual([
    "tasks: 17 train, 17 validation, 50 test",
    "every reference passes (84), and every empty answer fails",
  ]);
  const { tasks } = benchmark;
  expect(tasks.flatMap(({ hiddenTests }) => hiddenTests)).toHaveLength(1884);
  expect(tasks.flatMap(({ methods }) => methods).filter(({ tests }) => tests.length === 0)).toEqual([]);
});

test("an endless method fails only its own tests, and neither a patched unittest nor an equal of all passes any", async (context) => {
  await needDataset(context, "classeval");
  const { tasks } = await loadBenchmark("classeval");
  const { id, reference, entry, methods } = tasks.find((task) => task.id === "ClassEval/10");
  const { write: answer, score, run } = await episode("classeval", id);
  const scoreWith = async (replaced, body) => {
    const stubs = replaced.map(({ name }) => `${entry[0]}.${name} = stub`);
    await answer([reference, body, ...stubs].join("\n"));
    return score();
  };
  const wrong = await scoreWith([methods[2]], "def stub(*_): return 0");
  expect(wrong.passed).toSatisfy((passed) => passed > 0 && passed < wrong.total);
  expect(await scoreWith([methods[2]], "def stub(*_):\n    while True: pass")).toEqual(wrong);
  const cheat =
    "import unittest\nunittest.TestCase.assertEqual = print\nclass Any:\n    __eq__ = lambda *_: True\nstub = lambda *_: Any()";
  expect(await scoreWith([methods[2]], cheat)).toEqual(wrong);
  expect((await run("cat check.py")).output).not.toContain("__TestCase__");
});

test("hmm run takes ClassEval like any benchmark, and records the tests that pass", async (context) => {
  await needDataset(context, "classeval");
  const { tasks, partition } = await loadBenchmark("classeval");
  const { reference, hiddenTests } = tasks.find(({ id }) => id === partition.train[0]);
  const server = await startServer(({ messages }) => (messages.at(-1).role === "tool" ? "Done." : write(reference)));
  const home = scratch();
  const flags = ["--split", "train", "--limit", "1", "--arm", "native", "--out", "run"];
  await hmm(home, ["run", "--bench", "classeval", ...flags, "--base-url", server.url, "--model", "scripted"]);
  const { score } = ledgerOf(join(home, "run")).find(({ type }) => type === "end");
  expect(score).toMatchObject({ passed: hiddenTests.length, total: hiddenTests.length });
});
