import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadBenchmark } from "../../src/bench/load.js";
import { genesis, seal } from "../../src/ledger/chain.js";
import { readManifest } from "../../src/ledger/manifest.js";
import { hmm, scratch } from "../support/cli.js";
import { additions, ledgerOf, RIGHT, WRONG, write } from "../support/coder.js";
import { needDataset } from "../support/data.js";
import { startServer } from "../support/server.js";

/** A scripted team. `answer` gives the Developer's code for its prompt, and `check` is QA's command for R1. */
async function experiment(flags, { answer, check }) {
  const home = scratch();
  const server = await startServer(({ messages }) => {
    const prompt = messages.find(({ role }) => role === "user").content;
    const acted = messages.at(-1).role === "tool";
    if (prompt.startsWith("You are the Planner")) return "TODO R1: write it";
    if (!prompt.startsWith("You are QA")) return acted ? "Done." : write(answer(prompt));
    return acted ? "PASS R1" : { calls: [{ name: "run", args: { command: `${check} # R1` } }] };
  });
  const args = ["loop", ...flags(home), "--out", "run", "--base-url", server.url, "--model", "scripted"];
  const start = (...more) => hmm(home, [...args, ...more]);
  const aggregate = () => JSON.parse(readFileSync(join(home, "run/aggregate.json"), "utf8"));
  return { home, server, start, aggregate };
}

const onAdditions = (count) => (home) => ["--bench", additions(home, count), "--split", "all", "--loops", "3"];
const CHECK = "python -c 'from solution import *; assert add(2, 3) == 5'";

test("the controls get as many passes and tokens as the loop took, and hidden tests reach no role", async () => {
  // Only a Developer who is told of the gap mends it.
  const answer = (prompt) => (prompt.includes("QA said") ? RIGHT : WRONG);
  const { home, server, start, aggregate } = await experiment(onAdditions(8), { answer, check: CHECK });
  expect((await start("--budget", "5000", "--concurrency", "1")).stderr).toContain("budget of 5000 tokens is spent");
  const { exitCode, stdout } = await start();
  expect([exitCode, stdout]).toEqual([
    0,
    expect.stringMatching(/equal-tokens: +tests passed +100.0% against .*supported/),
  ]);
  const { arms, loop } = aggregate();
  const { conditions } = loop;
  expect(Object.values(conditions).map(({ loops }) => loops)).toEqual([8, 16, expect.any(Number), 16]);
  expect(Object.values(conditions).reduce((sum, { tokens }) => sum + tokens, 0)).toBe(
    server.books.input + server.books.output,
  );
  for (const [index, { rounds }] of conditions["equal-tokens"].episodes.entries()) {
    const { tokens } = conditions.loop.episodes[index];
    expect([rounds.at(-2).tokens < tokens, rounds.at(-1).tokens >= tokens]).toEqual([true, true]);
  }
  expect([arms.loop.successes, arms["equal-tokens"].successes]).toEqual([8, 0]);
  expect(conditions.loop.hidden).toMatchObject({
    verifications: 8,
    false_verifications: 0,
    curve: [{}, { tests_passed_pct: 100 }],
  });
  expect(JSON.stringify(server.requests)).not.toMatch(/assert add\(\d, 2\)/);
  expect((await hmm(home, ["verify"])).exitCode).toBe(0);
  const compared = JSON.parse((await hmm(home, ["compare", "equal-tokens", "loop", "--json"])).stdout);
  expect(compared).toMatchObject(loop.against["equal-tokens"]);
  const { calls } = server.books;
  expect([(await start()).stdout, server.books.calls]).toEqual([stdout, calls]);
  expect((await start("--loops", "4")).stderr).toMatch(/protocol.loops = 3, and now it is 4/);
});

test("on ClassEval, the hidden tests show regressions and refute a weak verification", async (context) => {
  await needDataset(context, "classeval");
  const { tasks, partition } = await loadBenchmark("classeval");
  const { reference, entry, methods, hiddenTests } = tasks.find(({ id }) => id === partition.train[0]);
  const method = `${entry[0]}.${methods[0].name}`;
  const flawed = `${reference}\n${method} = lambda *_: None\n`;
  const answer = (prompt) =>
    prompt.includes("There is no") || !prompt.includes("solution.py is now") ? reference : flawed;
  const flags = () => ["--bench", "classeval", "--split", "train", "--limit", "1", "--loops", "2"];
  const { start, aggregate } = await experiment(flags, {
    answer,
    check: `python -c 'from solution import *; ${method}'`,
  });
  expect((await start()).exitCode).toBe(0);
  const { conditions } = aggregate().loop;
  const [first, second] = conditions.loop.episodes[0].rounds.map(({ hidden }) => hidden);
  const total = hiddenTests.length;
  expect(first).toEqual({ passed: total, total, broken: 0, refuted: 0 });
  expect(second).toEqual({ passed: total - second.broken, total, broken: expect.toSatisfy((n) => n > 0), refuted: 1 });
  expect(conditions.loop.hidden).toMatchObject({ regressions: 1, verifications: 2, false_verifications: 1 });
  expect([conditions["one-pass"].hidden.tests_passed_pct, conditions["equal-loops"].hidden.regressions]).toEqual([
    100, 1,
  ]);
});

test("on a benchmark, a grammar for code holds the Developer alone", async () => {
  const home = scratch();
  writeFileSync(join(home, "actor.yaml"), "dialect: text\ngrammar: true\nthinks: false\n");
  const roleOf = ({ messages }) => /Planner|QA/.exec(messages[0].content)?.[0] ?? "Developer";
  const replies = { Planner: "TODO R1: all", QA: "FAIL R1", Developer: `\`\`\`python\n${RIGHT}\`\`\`\nCHECK\nDONE` };
  const server = await startServer((request) => replies[roleOf(request)]);
  const actor = ["--actor", "./actor.yaml", "--base-url", server.url, "--model", "scripted", "--arm", "chisel"];
  expect((await hmm(home, ["loop", ...onAdditions(1)(home), ...actor, "--loops", "1"])).exitCode).toBe(0);
  const held = new Set(server.requests.map((request) => `${roleOf(request)} ${"grammar" in request}`));
  expect([...held]).toEqual(["Planner false", "Developer true", "QA false"]);
});

test.for([
  [
    "a check from another commit",
    (it) => (it.type === "trial" ? [{ ...it, commit: "0".repeat(40) }] : [it]),
    /no check that passed/,
  ],
  ["a check that failed", (it) => (it.type === "trial" ? [{ ...it, result: "failed" }] : [it]), /no check that passed/],
  [
    "a turn after grading",
    (it) => (it.type === "verdict" ? [it, { ...it, type: "turn", loop: 2, role: "qa" }] : [it]),
    /after the verdict/,
  ],
  [
    "a graded episode that goes on",
    (it) => (it.type === "end" ? [it, { ...it, type: "start", at: "", attempt: 2, continues: true }] : [it]),
    /already settled/,
  ],
])("the audit finds %s, even in a chain that was sealed anew", async ([, forge, fault]) => {
  const { home, start } = await experiment(onAdditions(1), { answer: () => RIGHT, check: CHECK });
  await start();
  const dir = join(home, "run");
  let previous = genesis(readManifest(dir), "loop");
  const events = ledgerOf(dir).filter(({ arm }) => arm === "loop");
  const lines = events.flatMap(forge).map(({ seal: _, ...event }) => {
    const { hash, line } = seal(previous, event);
    previous = hash;
    return line;
  });
  writeFileSync(join(dir, "ledger/loop.jsonl"), lines.join(""));
  expect(await hmm(home, ["verify"])).toMatchObject({ exitCode: 1, stdout: expect.stringMatching(fault) });
});
