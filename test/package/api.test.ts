import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, test, vi } from "vitest";
import { packaged } from "../../src/config/paths.js";
import { aggregate, gates, run, UsageError } from "../../src/index.js";
import { hmm, scratch } from "../support/cli.js";
import { additions, coder, RIGHT } from "../support/coder.js";
import { startServer } from "../support/server.js";

beforeEach(() => {
  vi.stubEnv("XDG_STATE_HOME", scratch());
  return vi.unstubAllEnvs;
});

async function setting(script = coder) {
  const [dir, server] = [scratch(), await startServer(script)];
  const options = { split: "all", base_url: server.url, out: join(dir, "run"), concurrency: 1 };
  return { dir, server, options };
}

test("a drained run resumes, and its figures and verdict are those of the command line", async () => {
  const { dir, options } = await setting();
  const bench = additions(dir, 3);
  const stop = new AbortController();
  const onProgress = ({ done }) => done === 2 && stop.abort();
  const first = await run({ ...options, bench }, { drain: stop.signal, onProgress });
  expect(first).toMatchObject({ done: 2, total: 9, halt: { reason: "interrupted" } });
  expect(await run({ ...options, bench })).toMatchObject({ done: 9, halt: null });
  expect(existsSync(join(options.out, "aggregate.json"))).toBe(true);
  const printed = async (command) => JSON.parse((await hmm(dir, [command, "run", "--json"])).stdout);
  expect(await aggregate(options.out)).toEqual(await printed("aggregate"));
  expect(await gates(options.out)).toEqual({ ...(await printed("gates")), verdict: "refuted" });
  expect((await gates(options.out, { require: ["mechanism_gate_passed"], current: true })).verdict).toBe("supported");
});

test("a bare file is read, and wrong input is a UsageError", async () => {
  const file = packaged("reproduction", "published", "mbpp.json");
  expect((await aggregate(file)).cot_saving_pct).toBeCloseTo(29.46, 2);
  await expect(aggregate(`${file}.absent`)).rejects.toThrow(UsageError);
  await expect(run({ bench: "starter", spilt: "all" })).rejects.toThrow(/unknown key "spilt"/);
  await expect(gates(file, { require: ["mechanism"] })).rejects.toThrow(UsageError);
  await expect(gates(file, { require: [] })).rejects.toThrow(UsageError);
});

test("a task with a higher time limit starts first, unless the run is meant to be cut short", async () => {
  const orderOf = async (slow, more = {}) => {
    const { dir, server, options } = await setting(() => "Done.");
    const taskOf = (id) => ({ id, prompt: id, hidden_tests: "assert add(1, 1) == 2", reference: RIGHT });
    const tasks = [..."abcde"].map((id) => ({ ...taskOf(id), ...(id === slow && { cpu_seconds: 9 }) }));
    writeFileSync(join(dir, "tasks.json"), JSON.stringify(tasks));
    await run({ ...options, bench: join(dir, "tasks.json"), arms: ["native"], ...more });
    return server.requests.map(({ messages }) => messages.at(-1).content);
  };
  const seeded = await orderOf(null);
  expect(await orderOf(seeded[3])).toEqual([3, 0, 1, 2, 4].map((index) => seeded[index]));
  expect(await orderOf(seeded[3], { limit: 4 })).toEqual(seeded.slice(0, 4));
  expect(await orderOf(seeded[3], { budget: 1e9 })).toEqual(seeded);
});

const MODULE = `export default { tasks: [{ id: "a" }], open: () => ({
  instruction: "Ping.", tools: [{ type: "function", function: { name: "ping" } }],
  act: () => ({ exit: 0, output: "pong" }), score: () => ({ passed: 1, total: 1 }) }) };`;

async function runModule(source, more = {}) {
  const calls = ["pong", "ping"].map((name) => ({ name, args: {} }));
  const script = ({ messages }) => (messages.some(({ role }) => role === "tool") ? "Done." : { calls });
  const { dir, server, options } = await setting(script);
  writeFileSync(join(dir, "own.mjs"), source);
  return { ...(await run({ ...options, bench: join(dir, "own.mjs"), ...more })), server };
}

test("a benchmark module runs under the three arms, and never gets a tool that it did not declare", async () => {
  const { dir, server } = await runModule(MODULE);
  const { arms, faults, benchmark } = await aggregate(dir);
  expect([benchmark, faults, ...Object.values(arms).map(({ successes }) => successes)]).toEqual(["own", [], 1, 1, 1]);
  expect(JSON.stringify(server.requests)).toContain("The tools are ping.");
});

test.each([
  ["export default", "export const other =", /own\.mjs, default export/],
  ["export default", "export export", /cannot load .*own\.mjs/],
  ['[{ id: "a" }]', '[{ id: "a" }, { id: "a" }]', /each id once/],
  ["instruction:", "prompt:", /task a, open\(\): "instruction" is missing/],
  ["exit: 0, ", "", /act\(\): "exit" is missing/],
  ["passed: 1", "passed: 2", /score\(\).*no more passed than total/],
])("a module with %j changed to %j is refused by name", async (right, wrong, message) => {
  await expect(runModule(MODULE.replace(right, wrong))).rejects.toThrow(message);
});

test("a module's own tools cannot be spoken in the text dialect", async () => {
  await expect(runModule(MODULE, { dialect: "text" })).rejects.toThrow(/needs --dialect tools/);
});
