import { appendFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { fingerprint } from "../../src/config/hash.js";
import { writeAggregate } from "../../src/evidence/aggregate.js";
import { readEvidence } from "../../src/evidence/evidence.js";
import { judge } from "../../src/evidence/gates/judge.js";
import { describeFault } from "../../src/evidence/run.js";
import { verify } from "../../src/evidence/verify.js";
import { scratch } from "../support/cli.js";
import { chainPath, forge, linesOf, SETTINGS, writeRun } from "./fixture.js";

const small = (options) => writeRun(scratch(), { tasks: 3, ...options });
const faultsOf = async (dir) => (await verify(dir)).faults.map(describeFault);
const editJson = (file, change) => {
  const data = JSON.parse(readFileSync(file, "utf8"));
  change(data);
  writeFileSync(file, JSON.stringify(data));
};

test("a sound run is verified, and what could not be checked is said", async () => {
  const dir = small({ plan: (_, task) => (task === 1 ? [{ abandoned: true }, {}] : {}) });
  await writeAggregate(dir);
  const transcripts = readdirSync(join(dir, "transcripts")).length;
  expect(await verify(dir)).toMatchObject({
    passed: true,
    checked: { calls: 24, certificates: 6, transcripts },
    unchecked: [],
  });
  rmSync(join(dir, "transcripts"), { recursive: true });
  expect(await verify(dir)).toMatchObject({
    passed: true,
    unchecked: [expect.stringMatching(/guards on output and pages held/)],
  });
});

test("a crash's half line, and the line ends of Windows, are no fault", async () => {
  const dir = small();
  writeFileSync(chainPath(dir, "native"), `${linesOf(dir, "native").join("\r\n")}\r\n`);
  appendFileSync(chainPath(dir, "chisel"), '{"seal":"12');
  const { passed, unchecked } = await verify(dir);
  expect([passed, unchecked.join()]).toEqual([true, expect.stringMatching(/chisel.jsonl, which is cut short/)]);
});

describe("any edit, deletion, duplication or reordering of lines", () => {
  const at = fc.nat();
  const tampering = fc.oneof(
    fc.tuple(at, at, fc.string({ maxLength: 2 })).map(([line, column, text]) => (lines) => {
      const old = lines[line % lines.length];
      return lines.with(
        line % lines.length,
        old.slice(0, column % old.length) + text + old.slice((column % old.length) + 1),
      );
    }),
    fc.tuple(at, fc.nat(30)).map(
      ([line, more]) =>
        (lines) =>
          lines.toSpliced(line % lines.length, more + 1),
    ),
    fc.tuple(at, at).map(
      ([from, to]) =>
        (lines) =>
          lines.toSpliced(to % (lines.length + 1), 0, lines[from % lines.length]),
    ),
    fc.tuple(at, at).map(([a, b]) => (lines) => {
      const [i, j] = [a % lines.length, b % lines.length];
      return lines.with(i, lines[j]).with(j, lines[i]);
    }),
    fc.nat(30).map((more) => (lines) => lines.slice(0, -1 - more)),
  );
  const forAll = (dir, numRuns, check) => {
    const property = async (arm, tamper) => {
      const before = linesOf(dir, arm);
      const after = tamper(before);
      fc.pre(after.join("\n") !== before.join("\n"));
      writeFileSync(chainPath(dir, arm), after.map((line) => `${line}\n`).join(""));
      const line = after.findIndex((text, index) => text !== before[index]) + 1;
      await check(arm, line).finally(() => writeFileSync(chainPath(dir, arm), `${before.join("\n")}\n`));
    };
    const arms = fc.constantFrom(...Object.keys(SETTINGS));
    return fc.assert(fc.asyncProperty(arms, tampering, property), { seed: 4, numRuns });
  };

  test("is caught by verify, at the first line that differs or, for a lost tail, by the aggregate", async () => {
    const dir = small({ transcripts: false, plan: (_, task) => (task === 1 ? [{ abandoned: true }, {}] : {}) });
    await writeAggregate(dir);
    await forAll(dir, 400, async (arm, line) => {
      const expected = line > 0 ? { file: join("ledger", `${arm}.jsonl`), line } : { file: "aggregate.json" };
      expect((await verify(dir)).faults).toMatchObject([expected]);
    });
  });

  test("fails the gates of a run that passed them", async () => {
    const dir = writeRun(scratch(), { transcripts: false });
    const eligible = async () => judge(await readEvidence(dir)).gates.benefit_claim_eligible.passed;
    expect(await eligible()).toBe(true);
    await forAll(dir, 40, async () => expect(await eligible()).toBe(false));
  });
});

describe("a ledger that was changed and sealed again", () => {
  // The first episode of chisel: start, call, reply, decision, graph, receipt, substitution, receipt, certificate,
  // substitution, certificate, end.
  const set = (line, fields) => (entries) => Object.assign(entries[line - 1], fields);
  const insert = (line, from, fields) => (entries) => entries.splice(line - 1, 0, { ...entries[from - 1], ...fields });
  const remove = (line) => (entries) => entries.splice(line - 1, 1);
  const other = "0".repeat(64);

  test.each([
    [1, /exactly one start/, remove(1)],
    [2, /call 1, which was not recorded/, remove(2)],
    [2, /call 1 is missing/, set(2, { call: 2 })],
    [3, /recorded twice/, insert(3, 2)],
    [4, /answered twice/, insert(4, 3)],
    [4, /which has none/, set(3, { fault: "timeout" })],
    [5, /does not match its hash/, set(5, { root: 2 })],
    [5, /did not decide/, set(4, { actions: [] })],
    [6, /not from the graph in force/, remove(5)],
    [6, /not the action that ran last/, remove(6)],
    [7, /guard of node 0/, set(6, { exit: 1 })],
    [7, /guard of node 0/, set(6, { exit: null })],
    [7, /has a receipt already/, insert(7, 6)],
    [7, /no node 5/, set(7, { node: 5 })],
    [7, /did not select/, set(7, { selector: 1 })],
    [8, /called at request 2, so it was not bypassed/, insert(7, 2, { call: 2, request: 2 })],
    [8, /called at request 2, which was bypassed/, insert(8, 2, { call: 2, request: 2 })],
    [8, /does not follow its action's receipt/, remove(8)],
    [9, /not the one in the node/, set(8, { args: other })],
    [9, /"receipt" is not/, set(8, { output: other })],
    [9, /"predecessor" is not/, set(9, { predecessor: other })],
    [10, /follows no substitution/, insert(10, 9)],
    [10, /node 0 is used twice/, set(10, { node: 0 })],
    [10, /bypassed twice/, set(10, { request: 2 })],
    [12, /more tests passed/, set(12, { score: { passed: 4, total: 3 } })],
    [1, /attempt 2, where 1 is next/, (all) => all.slice(0, 12).map((it) => Object.assign(it, { attempt: 2 }))],
    [1, /no part of this experiment/, (all) => all.slice(0, 12).map((it) => Object.assign(it, { task: "Easy/1" }))],
    [37, /had already settled/, (all) => all.push(...all.slice(0, 12).map((it) => ({ ...it, attempt: 2 })))],
  ])("is caught at line %i: %s", async (line, reason, change) => {
    const dir = small({ transcripts: false });
    forge(dir, "chisel", change);
    expect((await verify(dir)).faults).toEqual([
      { file: join("ledger", "chisel.jsonl"), line, reason: expect.stringMatching(reason) },
    ]);
  });

  test.each([
    [/chisel.jsonl:10: the guard of node 1/, { printed: "2 tests failed" }],
    [/chisel.jsonl:7: .* placeholder/, { command: "python3 <file name>" }],
  ])("is caught with transcripts alone: %s", async (reason, change) => {
    const dir = small({ plan: () => change });
    expect(await faultsOf(dir)).toEqual([expect.stringMatching(reason)]);
    rmSync(join(dir, "transcripts"), { recursive: true });
    expect(await faultsOf(dir)).toEqual([]);
  });
});

describe("the other files", () => {
  test("an altered message", async () => {
    const dir = small();
    writeFileSync(join(dir, "transcripts", `${fingerprint({ role: "user", content: "Task/0 3" })}.json`), '"other"');
    expect(await faultsOf(dir)).toContainEqual(expect.stringMatching(/cot-only.jsonl:11: transcripts.* altered/));
  });

  test.each([
    [/"cot_saving_pct" is 99/, (data) => Object.assign(data, { cot_saving_pct: 99 })],
    [/"arms.native.tasks.1.success" is false/, (data) => Object.assign(data.arms.native.tasks[1], { success: false })],
  ])("an edited aggregate: %s", async (reason, change) => {
    const dir = small();
    await writeAggregate(dir);
    editJson(join(dir, "aggregate.json"), change);
    expect(await faultsOf(dir)).toEqual([expect.stringMatching(reason)]);
  });

  test.each([
    [/:1: its hash does not follow from the settings/, (data) => Object.assign(data.experiment, { epsilon: 9 })],
    [/run.json: the partition does not match/, (data) => data.experiment.partition.test.pop()],
    [/run.json: it lists 2 tasks/, (data) => data.experiment.tasks.pop()],
    [/run.json: the settings of native/, (data) => Object.assign(data.arms.native.settings, { padding: 1 })],
    [/native.jsonl:1: run.json has no such arm/, (data) => delete data.arms.native],
  ])("an edited run.json: %s", async (reason, change) => {
    const dir = small();
    editJson(join(dir, "run.json"), change);
    expect((await faultsOf(dir))[0]).toMatch(reason);
  });

  test("a partition that cuts a family", async () => {
    const lists = { train: ["Twin"], validation: [], test: ["Task/0"], families: { Twin: "f", "Task/0": "f" } };
    const dir = small({ tasks: 1, experiment: { partition: { ...lists, sha256: fingerprint(lists) } } });
    expect(await faultsOf(dir)).toEqual(["run.json: the partition cuts the family f between train and test"]);
  });
});
