import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadArm } from "../../src/arms/load.js";
import { applyEdit, versionOf } from "../../src/improve/edit.js";
import { hmm, scratch } from "../support/cli.js";
import { additions, CHECK, coder, DONE, ledgerOf, WRONG, write } from "../support/coder.js";
import { startServer } from "../support/server.js";

const isProposal = ({ messages, tools }) => !tools && /ABSTAIN|Label this/.test(messages[0].content);

/** `propose` answers the proposer's questions, and `act` the episodes. There are 20 train and 20 validation tasks. */
async function setUp({ propose = () => "ABSTAIN", act = coder } = {}) {
  const dir = scratch();
  const rig = { dir, onCall: () => {} };
  const server = await startServer((body, call) => {
    rig.onCall(call);
    return isProposal(body) ? propose(body.messages[0].content) : act(body);
  });
  writeFileSync(join(dir, "actor.yaml"), "scripted: true\nmax_tokens: 500\n");
  const flags = [
    "--bench",
    additions(dir, 100),
    "--actor",
    "actor.yaml",
    "--base-url",
    server.url,
    "--model",
    "scripted",
  ];
  return Object.assign(rig, {
    server,
    improve: (...more) => hmm(dir, ["improve", ...flags, "--out", "search", ...more]),
    run: (...more) => hmm(dir, ["run", ...flags, "--out", "sealed", ...more]),
    json: (file) => JSON.parse(readFileSync(join(dir, file), "utf8")),
    spent: () => server.books.input + server.books.output,
    partition: JSON.parse((await hmm(dir, ["partition", "--bench", flags[1], "--json"])).stdout),
  });
}

const PADDED = `extends: chisel\nprompts: {tools: {first: {example: ["${"Say hello. ".repeat(60)}", Hello.]}}}\n`;

test("rsi cuts planted padding across a kill, and the frozen arm keeps the gain on the sealed split", async () => {
  const rig = await setUp();
  writeFileSync(join(rig.dir, "padded.yaml"), PADDED);
  const first = rig.improve("--arm", "padded.yaml", "--budget", "300000");
  rig.onCall = (call) => call === 40 && first.kill("SIGKILL");
  expect((await first).signal).toBe("SIGKILL");
  const done = await rig.improve("--arm", "padded.yaml", "--budget", "300000");
  expect([done.exitCode, done.stdout]).toEqual([0, expect.stringContaining("too small to certify")]);

  const lineage = rig.json("search/lineage.json");
  expect(lineage.edits.find(({ fate }) => fate === "promoted").diff).toMatchObject([
    { setting: "prompts.tools.first.example", right: [] },
  ]);
  expect(lineage.tokens).toBeGreaterThanOrEqual(rig.spent());
  expect(lineage.tokens).toBeLessThanOrEqual(300_000);
  const ends = ledgerOf(join(rig.dir, "search/train")).filter(({ type }) => type === "end");
  expect(new Set(ends.map(({ arm, task, repeat }) => `${arm} ${task} ${repeat}`)).size).toBe(ends.length);
  expect(readdirSync(join(rig.dir, "search/validation/ledger"))).toHaveLength(2);
  for (const part of ["train", "validation", "proposer"])
    expect((await hmm(rig.dir, ["verify", `search/${part}`])).exitCode).toBe(0);

  const { calls } = rig.server.books;
  expect((await rig.improve("--arm", "padded.yaml", "--budget", "9000000")).stdout).toBe(done.stdout);
  expect(rig.server.books.calls).toBe(calls);

  const original = `search/versions/${lineage.original}.yaml`;
  const sealed = await rig.run("--arm", "native", "search/arm.yaml", "search/improved-cot-only.yaml", original);
  const { improved, [lineage.original]: before } = rig.json("sealed/aggregate.json").arms;
  expect([improved.successes, improved.totals.total_tokens < 0.8 * before.totals.total_tokens]).toEqual([60, true]);
  expect(improved.development).toEqual({
    tokens: lineage.tokens,
    amortized_tokens_per_task: Math.round((lineage.tokens + improved.totals.total_tokens) / 60),
    break_even_tasks: Math.ceil(lineage.tokens / lineage.saved_per_task),
  });
  expect(sealed.stdout).toMatch(/search for improved cost/);
  const gates = (await hmm(rig.dir, ["gates", "sealed", "--candidate", "improved"])).stdout;
  expect([/improved-cot-only/.test(gates), /differs from/.test(gates)]).toEqual([true, false]);

  await rig.run(
    "--arm",
    "native",
    "search/arm.yaml",
    "search/improved-cot-only.yaml",
    "--split",
    "all",
    "--limit",
    "2",
    "--out",
    "all",
  );
  expect((await hmm(rig.dir, ["gates", "all", "--candidate", "improved"])).stdout).toContain(
    "the search for improved may have seen",
  );

  expect(await rig.run("--arm", "search/arm.yaml", "--model", "other")).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("frozen for scripted"),
  });
  const file = join(rig.dir, "search/arm.yaml");
  writeFileSync(file, readFileSync(file, "utf8").replace("max_nodes: 8", "max_nodes: 9"));
  expect(await rig.run("--arm", "search/arm.yaml")).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("changed since it was frozen"),
  });
}, 300_000);

test("self-harness mends a planted weakness, seeing only train and no hidden test", async () => {
  const careless = (body) => {
    const task = Number(/task (\d+)/.exec(JSON.stringify(body.messages))?.[1]);
    const weak = body.tools && task % 2 === 0 && !body.messages[0].content.includes("Mind the sign");
    return weak ? write(WRONG, [CHECK, DONE]) : coder(body);
  };
  const propose = (prompt) => {
    if (prompt.includes("Label this")) return "Root cause, logic error";
    return prompt.includes("first.system") ? "Mind the sign." : "Just write: def add(a, b): return a + b";
  };
  const rig = await setUp({ propose, act: careless });
  expect((await rig.improve("--strategy", "self-harness")).stdout).toMatch(
    /adds "Mind the sign\."[\s\S]*It solves more/,
  );
  const { edits, validation, tokens } = rig.json("search/lineage.json");
  expect(edits.find(({ fate }) => fate === "promoted")).toMatchObject({
    why: "Aimed at repeated, root_cause, logic_error.",
    train: { broke: [] },
  });
  expect(edits.map(({ fate }) => fate)).toContain("refused: it quotes a task's answer");
  expect([validation.fixed.length > 5, tokens]).toEqual([true, rig.spent()]);

  const tasksIn = (requests) =>
    [...JSON.stringify(requests).matchAll(/This is task (\d+)/g)].map(([, n]) => `add-${n}`);
  const questions = rig.server.requests.filter(isProposal);
  expect(rig.partition.train).toEqual(expect.arrayContaining(tasksIn(questions)));
  expect(tasksIn(questions).length).toBeGreaterThan(5);
  expect(tasksIn(rig.server.requests).filter((task) => rig.partition.test.includes(task))).toEqual([]);
  expect(JSON.stringify(questions)).not.toMatch(/add\(\d+, 2\)/);

  await rig.run("--arm", "search/arm.yaml");
  // The sentence is not in the repair prompt, so even tasks whose first answer is wrong anyway still fail.
  const mended = rig.partition.test.filter((task) => task.slice("add-".length) % 6 !== 2);
  expect(rig.json("sealed/aggregate.json").arms.improved.successes).toBe(mended.length);
}, 300_000);

test("when nothing is better it says so, keeps the incumbent and leaves validation alone", async () => {
  const rig = await setUp();
  const { exitCode, stdout } = await rig.improve("--strategy", "self-harness");
  expect([exitCode, stdout]).toEqual([0, expect.stringContaining("the incumbent is kept")]);
  const [kept, chisel] = await Promise.all([join(rig.dir, "search/arm.yaml"), "chisel"].map(loadArm));
  expect(kept.record.fingerprint).toBe(chisel.record.fingerprint);
  expect(readdirSync(join(rig.dir, "search"))).not.toContain("validation");
});

test("an optimizer of its own gets the questions, and its rewrite is raced and paid for", async () => {
  const rig = await setUp();
  const optimizer = await startServer(() => "Write {{file}}.");
  writeFileSync(join(rig.dir, "optimizer.yaml"), `base_url: ${optimizer.url}\nmax_tokens: 100\n`);
  await rig.improve("--optimizer", "optimizer.yaml", "--limit", "4");
  const { edits, tokens } = rig.json("search/lineage.json");
  expect(edits.find(({ why }) => why.includes("optimizer"))).toMatchObject({
    diff: [{ right: "Write {{file}}." }],
    train: {},
  });
  expect(rig.server.requests.filter(isProposal)).toEqual([]);
  expect(tokens).toBe(rig.spent() + optimizer.books.input + optimizer.books.output);
});

test.each([1000, 9000, 40_000])("a budget of %i tokens is never exceeded", async (budget) => {
  const rig = await setUp();
  const { exitCode, stdout } = await rig.improve("--budget", String(budget));
  expect([exitCode, stdout]).toEqual([0, expect.stringContaining("budget")]);
  expect(rig.spent()).toBeLessThanOrEqual(budget);
});

test.each([
  [{ fuse: true }, "not open"],
  [{ "graph.execute": false }, "not open"],
  [{ "stop.repairs": "many" }, "not a valid arm"],
  [{ "prompts.tools.first.system": "Use {{secret}}" }, "not a valid arm"],
  [{ "prompts.plan": "More. ".repeat(200) }, "600 characters"],
  [{ "stop.on_repeat": true }, "changes nothing"],
])("the edit %j is refused", async (set, reason) => {
  expect(applyEdit(versionOf((await loadArm("chisel")).record.settings), { set }, () => false)).toContain(reason);
});
