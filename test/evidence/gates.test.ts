import { describe, expect, test } from "vitest";
import { readEvidence } from "../../src/evidence/evidence.js";
import { judge, verdictOf } from "../../src/evidence/gates/judge.js";
import { readManifest, writeManifest } from "../../src/ledger/manifest.js";
import { scratch } from "../support/cli.js";
import { forge, SETTINGS, writeRun } from "./fixture.js";

const judged = async (options, candidate) =>
  judge(await readEvidence(writeRun(scratch(), { transcripts: false, ...options })), candidate);
const failing = ({ gates }) => Object.keys(gates).filter((name) => !gates[name].passed);
const only = (name, count, change) => ({ plan: (arm, task) => (arm === name && task < count ? change : {}) });

test("a sound run passes every gate", async () => {
  expect(failing(await judged({}))).toEqual([]);
});

describe("each flaw fails its gate and no other", () => {
  const arms = (name, settings) => ({ arms: { ...SETTINGS, [name]: { ...SETTINGS[name], ...settings } } });
  const runaways = (arm, task) => {
    if (arm !== "cot-only") return {};
    return task % 2 ? { input: 2000, outcome: "step_limit" } : { input: 150 };
  };
  test.each([
    ["evidence_gate_passed", /60 of the split's 70/, { tasks: 70, experiment: { limit: 60 } }],
    ["evidence_gate_passed", /scripted/, { experiment: { actor: { model: "m", dialect: "tools", scripted: true } } }],
    ["evidence_gate_passed", /differs from chisel in graph.execute, repairs/, arms("cot-only", { repairs: 9 })],
    ["evidence_gate_passed", /native solved 9 tasks/, only("native", 51, { solved: false })],
    [
      "mechanism_gate_passed",
      /native made 2 substitutions/,
      only("native", 1, { write: true, execute: true, input: 3000 }),
    ],
    ["mechanism_gate_passed", /no substitution/, only("chisel", 60, { execute: false, input: 50 })],
    ["baselines_gate_passed", /11.7% of cot-only's replies are malformed/, only("cot-only", 7, { malformed: true })],
    ["baselines_gate_passed", /11.7% of chisel's replies were cut off/, only("chisel", 7, { cutOff: true })],
    ["baselines_gate_passed", /without its 30 runaways/, { plan: runaways }],
    ["statistics_gate_passed", /about \d+ tasks would settle it/, { family: (task) => task >> 1 }],
  ])("%s: %s", async (gate, reason, options) => {
    const judgement = await judged(options);
    expect(failing(judgement)).toEqual([gate, "benefit_claim_eligible"]);
    expect(judgement.gates[gate].lines.join("\n")).toMatch(reason);
  });

  test("exactly on the bars for malformed and cut off replies is no flaw", async () => {
    expect(failing(await judged(only("cot-only", 6, { malformed: true, cutOff: true })))).toEqual([]);
  });

  test("fewer than 50 tasks", async () => {
    expect((await judged({ tasks: 49 })).gates.evidence_gate_passed.lines).toEqual([expect.stringMatching(/bar 50/)]);
    expect((await judged({ tasks: 50 })).gates.evidence_gate_passed.passed).toBe(true);
  });

  test("a certificate that fails the audit", async () => {
    const dir = writeRun(scratch());
    forge(dir, "chisel", (entries) =>
      Object.assign(
        entries.find(({ type }) => type === "certificate"),
        { call: 9 },
      ),
    );
    expect(failing(judge(await readEvidence(dir)))).toEqual([
      "mechanism_gate_passed",
      "evidence_gate_passed",
      "benefit_claim_eligible",
    ]);
  });
});

test.each([
  ["test", {}, true],
  ["test", { partition_sha256: "another" }, false],
  ["all", {}, false],
  ["all", { data_sha256: "other tasks" }, true],
])("on the %s split, an arm from a search (%j) is evidence: %s", async (split, change, passed) => {
  const dir = writeRun(scratch(), { transcripts: false, experiment: { split } });
  const manifest = readManifest(dir);
  const { data_sha256, partition } = manifest.experiment;
  const search = { data_sha256, partition_sha256: partition.sha256, model: "m", tokens: 1, saved_per_task: 0 };
  manifest.arms.chisel.development = { ...search, ...change };
  writeManifest(dir, manifest);
  forge(dir, "chisel", () => {});
  expect(judge(await readEvidence(dir)).gates.evidence_gate_passed.passed).toBe(passed);
});

test("exactly 40% passes, and one token more does not", async () => {
  const plan = (extra) => (arm, task) => ({ input: arm === "chisel" ? 1800 + (task === 0 ? extra : 0) : 1000 });
  expect((await judged({ plan: plan(0) })).gates.cot_40pct_gate_passed.passed).toBe(true);
  expect((await judged({ plan: plan(1) })).gates.cot_40pct_gate_passed).toEqual({
    passed: false,
    lines: [expect.stringMatching(/must spend 1 token fewer/)],
  });
});

test.each([
  [0, 1, false],
  [5, 3, true],
  [5, 4, false],
])("at epsilon %d, %i fewer of 60 solved passes the quality gates: %s", async (epsilon, fewer, passed) => {
  const verdict = verdictOf(await judged({ experiment: { epsilon }, ...only("chisel", fewer, { solved: false }) }));
  expect(verdict).toMatchObject({ quality_gate_passed: passed, quality_vs_exact_cot_passed: passed });
});

describe("the reading least favourable to the claim", () => {
  const spent = { input: 1000, output: 0, cached: 0, reasoning: 0 };
  const run = (name, change) => judged({ plan: (arm) => (arm === name ? change : { input: 1000 }) });
  const savings = (judgement) => [judgement.exact.pct, judgement.exact.worst_pct].map((pct) => pct && Math.round(pct));

  test.each([
    ["chisel", "unknown calls at their bound", { input: 1000, failed: [{ bound: 1100 }] }, [67, 30]],
    ["chisel", "abandoned attempts in full", [{ input: 1100, abandoned: true }, { input: 1000 }], [67, 30]],
    ["chisel", "an unknown call without a bound as anything", { input: 1000, failed: [{}] }, [67, null]],
    ["cot-only", "failed calls as nothing", { input: 500, failed: [{ usage: spent }] }, [60, 33]],
    ["cot-only", "abandoned attempts as nothing", [{ input: 9000, abandoned: true }, { input: 500 }], [33, 33]],
    ["cot-only", "unknown calls as nothing", { input: 500, failed: [{ bound: 9000 }] }, [33, 33]],
  ])("counts %s's %s", async (arm, _, change, expected) => {
    const judgement = await run(arm, change);
    expect(savings(judgement)).toEqual(expected);
    expect(failing(judgement)).toEqual(expect.arrayContaining(["cot_40pct_gate_passed", "statistics_gate_passed"]));
    expect(judgement.gates.evidence_gate_passed.passed).toBe(expected[1] !== null);
  });

  test("a server that reports no usage gives no saving", async () => {
    const verdict = verdictOf(await judged({ plan: () => ({ input: null, bound: 10 }) }));
    expect(verdict).toMatchObject({ native_saving_pct: null, native_30pct_admission_passed: false });
  });
});

test("an unfinished arm gives no saving, since its total is over other tasks", async () => {
  const judgement = await judged(only("chisel", 1, []));
  expect(verdictOf(judgement)).toMatchObject({ native_saving_pct: null, cot_saving_pct: null });
  expect(failing(judgement)).toHaveLength(10);
});

test("another candidate is judged against the control that it names", async () => {
  const arms = { native: SETTINGS.native, "cot-only": SETTINGS["cot-only"], mine: SETTINGS.chisel };
  expect(failing(await judged({ arms }, "mine"))).toEqual([]);
  await expect(judged({ arms }, "native")).rejects.toThrow(/names no control.*hmm compare/);
  await expect(judged({ arms }, "mien")).rejects.toThrow(/no arm "mien"/);
});
