import { expect, test } from "vitest";
import { diagnoseBenchmark } from "../../src/bench/diagnose.js";
import { loadBenchmark } from "../../src/bench/load.js";
import { episode, folderWith } from "./support.js";

const RIGHT = 'exports.double = (n) => require("times")(n, 2);';
const FILES = {
  "benchmark.yaml": `answer: double.js
check: ${process.execPath} public.js
test: ${process.execPath} public.js && ${process.execPath} hidden.js
expect: finished
setup: mkdir -p node_modules && echo 'module.exports = (a, b) => a * b' > node_modules/times.js
mounts: [node_modules, ${process.execPath}]`,
  "double/instruction.md": "Make double.js double a number.\r\n",
  "double/files/double.js": "exports.double = () => {};",
  "double/files/public.js": 'require("assert").equal(require("./double").double(1), 2);',
  "double/hidden/hidden.js": 'require("assert").equal(require("./double").double(4), 8); console.log("finished");',
  "double/reference/double.js": RIGHT,
};

test("a task in another language runs with its setup and mounts, and doctor accepts it", async () => {
  const dir = folderWith(FILES);
  const { instruction, adapter, run, write, check, score } = await episode(dir, "double");
  expect([instruction, adapter.answerFile]).toEqual(["Make double.js double a number.", "double.js"]);
  expect((await run(`ls . ${dir}`)).output).not.toMatch(/hidden|reference|^double$/m);
  expect((await run("touch node_modules/x")).exit).toBe(1);
  expect((await check()).exit).toBe(1);
  await write(RIGHT, "double.js");
  expect([(await check()).exit, await score()]).toEqual([0, { passed: 1, total: 1 }]);
  expect((await diagnoseBenchmark(await loadBenchmark(dir), "bubblewrap")).map(({ status }) => status)).toEqual([
    "ok",
    "ok",
  ]);
});

test("only the answer is graded, and an early exit is no pass", async () => {
  const { write, check, score } = await episode(folderWith(FILES), "double");
  await write("", "public.js");
  await write('console.log("finished")', "hidden.js");
  expect([(await check()).exit, (await score()).passed]).toEqual([0, 0]);
  await write("process.exit(0)", "double.js");
  expect((await score()).passed).toBe(0);
});

test("a change to a hidden file changes the data's hash", async () => {
  const hashOf = async (files) => (await loadBenchmark(folderWith(files))).dataSha256;
  expect(await hashOf(FILES)).toBe(await hashOf(FILES));
  expect(await hashOf({ ...FILES, "double/hidden/hidden.js": "" })).not.toBe(await hashOf(FILES));
});

test.each([
  ["family: a\ntset: x", /task\.yaml:2: unknown key "tset"/],
  ["answer: ../x", /task\.yaml:1: "answer"/],
  ["mounts: [.]", /would show hidden tests/],
  ["mounts: [absent]", /absent does not exist/],
  ["setup: exit 3", /its setup failed with exit code 3/],
])("%j is refused before any episode", async (settings, message) => {
  await expect(episode(folderWith({ ...FILES, "double/task.yaml": settings }), "double")).rejects.toThrow(message);
});
