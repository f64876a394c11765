import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { shippedNames } from "../../src/config/yaml.js";
import { hmm, scratch } from "../support/cli.js";
import { additions, CHECK, coder, DONE, RIGHT, write } from "../support/coder.js";
import { startServer } from "../support/server.js";

async function run(cwd, script, arms) {
  const { url } = await startServer(script);
  const args = ["run", "--bench", additions(cwd, 3), "--split", "all", "--out", "out", "--arm", ...arms];
  expect((await hmm(cwd, args, { OPENAI_BASE_URL: url })).exitCode).toBe(0);
  return JSON.parse(readFileSync(join(cwd, "out", "aggregate.json"), "utf8"));
}

async function verified(cwd) {
  return JSON.parse((await hmm(cwd, ["verify", "out", "--json"])).stdout);
}

test("the ledger of every shipped arm passes the audit", async () => {
  const cwd = scratch();
  const { arms } = await run(cwd, coder, shippedNames("arms"));
  expect(await verified(cwd)).toMatchObject({ faults: [], unchecked: [] });
  expect(arms.chisel.certified_substitutions).toBeGreaterThan(0);
  expect(arms["callback-retained"].certified_substitutions).toBe(0);
  expect(arms["callback-retained"].supplied_steps).toBeGreaterThan(0);
});

test("so does a graph with a branch, a text guard and a selector call", async () => {
  const cwd = scratch();
  const echo = { tool: "run", args: { command: "echo ready" }, after: -1 };
  const plan = [CHECK, echo, { ...DONE, after: 1, if: { contains: "ready" } }];
  const { arms } = await run(cwd, ({ tools }) => (tools ? write(RIGHT, plan) : "2"), ["chisel"]);
  expect(arms.chisel.by_purpose.select.physical_provider_attempts).toBe(3);
  expect(await verified(cwd)).toMatchObject({ faults: [], unchecked: [], checked: { certificates: 6 } });
});

test("--current refuses a run once its arm has changed", async () => {
  const cwd = scratch();
  const arm = (cap) =>
    writeFileSync(join(cwd, "mine.yaml"), `extends: chisel\ncontrol: cot-only\ngraph: {max_nodes: ${cap}}`);
  const gates = (...flags) => hmm(cwd, ["gates", "out", "--candidate", "mine", ...flags, "--require", "mechanism"]);
  arm(4);
  await run(cwd, coder, ["native", "cot-only", "mine.yaml"]);
  expect((await gates("--current")).exitCode).toBe(0);
  arm(5);
  const { exitCode, stdout } = await gates("--current");
  expect([exitCode, stdout]).toEqual([1, expect.stringMatching(/Refused: out is stale: .*mine.*graph.max_nodes/)]);
  expect((await gates()).exitCode).toBe(0);
});
