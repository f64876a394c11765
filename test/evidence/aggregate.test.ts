import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { writeAggregate } from "../../src/evidence/aggregate.js";
import { readEvidence } from "../../src/evidence/evidence.js";
import { judge, verdictOf } from "../../src/evidence/gates/judge.js";
import { verify } from "../../src/evidence/verify.js";
import { scratch } from "../support/cli.js";
import { forge, SETTINGS, writeRun } from "./fixture.js";

test("totals and abandoned attempts account for every call, and unknown stays unknown", async () => {
  const plans = [
    { input: 100, output: 10, cached: 40, failed: [{ bound: 7 }] },
    [
      { input: 50, output: 5, abandoned: true },
      { input: 200, output: 20, solved: false, outcome: "repeated", malformed: true, effect: "write" },
    ],
  ];
  const dir = writeRun(scratch(), { tasks: 2, arms: { native: SETTINGS.native }, plan: (_, task) => plans[task] });
  const { arms, ...top } = await writeAggregate(dir);
  expect(top).toMatchObject({ expected: 2, settled: 2, complete: true, native_saving_pct: null, breakdown: null });
  expect(arms.native).toMatchObject({
    successes: 1,
    unknown_requests: 1,
    totals: { input_tokens: 900, output_tokens: 90, total_tokens: 990, physical_provider_attempts: 7 },
    abandoned: { input_tokens: 50, output_tokens: 5, total_tokens: 55, physical_provider_attempts: 1 },
    cached_tokens: null,
    known_cached_tokens: 120,
    reasoning_tokens: null,
    least_tokens: 990,
    most_tokens: 1052,
    by_purpose: { act: { total_tokens: 660 }, close: { total_tokens: 330 } },
    outcomes: { done: 1, repeated: 1 },
    replies: { answered: 6, read: 6, malformed: 3 },
    checked_episodes: 1,
    tasks: [
      { task: "Task/0", success: true, total_tokens: 330 },
      { task: "Task/1", success: false, total_tokens: 660 },
    ],
  });
});

test("a substitution counts only with its certificate", async () => {
  const dir = writeRun(scratch(), { tasks: 1 });
  forge(dir, "chisel", (entries) => entries.splice(7, 4));
  expect(await writeAggregate(dir)).toMatchObject({ faults: [], arms: { chisel: { certified_substitutions: 0 } } });
});

test("the same ledger gives the same bytes, anywhere and without transcripts", async () => {
  const [dir, copy] = [writeRun(scratch()), scratch()];
  cpSync(dir, copy, { recursive: true });
  rmSync(join(copy, "transcripts"), { recursive: true });
  await Promise.all([dir, copy].map(writeAggregate));
  expect(readFileSync(join(copy, "aggregate.json"), "utf8")).toBe(readFileSync(join(dir, "aggregate.json"), "utf8"));
});

test("the order in which episodes finished changes no figure", async () => {
  const dir = writeRun(scratch(), { plan: (_, task) => ({ output: (task * 31) % 90 }) });
  const { ledger, ...before } = await writeAggregate(dir);
  forge(dir, "chisel", (entries) => entries.push(...entries.splice(0, 12 * 20)));
  expect(await writeAggregate(dir)).toEqual({ ...before, ledger: expect.not.objectContaining(ledger) });
});

test("the saving is split between context handling and reuse", async () => {
  const plan = (arm) => ({ input: arm === "native" ? 1000 : 400, cached: arm === "native" ? 900 : 0, output: 10 });
  const prices = { input: 1, output: 4, cached_input: 0.1, currency: "USD" };
  const { breakdown } = await writeAggregate(writeRun(scratch(), { tasks: 1, plan, prices }));
  expect(breakdown).toMatchObject({
    tokens: { native: 3030, context_handling: 1800, reuse: 820 },
    cached: { native: 2700, context_handling: 2700, reuse: 0 },
    uncached: { native: 300, context_handling: -900, reuse: 800 },
    output: { native: 30, context_handling: 0, reuse: 20 },
    close: { native: 1010, context_handling: 600, reuse: 410 },
    call_ms: { native: 300, context_handling: 0, reuse: 200 },
    money: { native: expect.closeTo(690e-6, 9), context_handling: expect.closeTo(-630e-6, 9) },
  });
});

test("traffic without tasks or scores is totalled and verified, and carries no claim", async () => {
  const dir = writeRun(scratch(), { tasks: 2, plan: () => ({ solved: null }) });
  const manifest = JSON.parse(readFileSync(join(dir, "run.json"), "utf8"));
  writeFileSync(
    join(dir, "run.json"),
    JSON.stringify({ ...manifest, experiment: { ...manifest.experiment, tasks: [] } }),
  );
  for (const arm of Object.keys(SETTINGS)) forge(dir, arm, () => {});
  expect(await writeAggregate(dir)).toMatchObject({
    cot_saving_pct: null,
    benefit_claim_eligible: false,
    arms: { chisel: { settled: 2, successes: null, totals: { total_tokens: 801 } } },
  });
  expect((await verify(dir)).passed).toBe(true);
});

describe("a bare aggregate file", () => {
  async function bare(change, options) {
    const aggregate = await writeAggregate(writeRun(scratch(), { transcripts: false, ...options }));
    const file = join(scratch(), "bare.json");
    change(aggregate);
    writeFileSync(file, `\uFEFF${JSON.stringify(aggregate)}`);
    return { aggregate, verdict: verdictOf(judge(await readEvidence(file))) };
  }

  test("gives the same savings, and is not believed where a ledger is needed", async () => {
    const { aggregate, verdict } = await bare(() => {}, { plan: () => ({ failed: [{ bound: 50 }] }) });
    expect(aggregate.benefit_claim_eligible).toBe(true);
    expect(verdict).toMatchObject({
      cot_saving_pct: aggregate.cot_saving_pct,
      cot_saving_worst_pct: aggregate.cot_saving_worst_pct,
      cot_40pct_gate_passed: true,
      mechanism_gate_passed: false,
      benefit_claim_eligible: false,
    });
  });

  test("cannot flatter its candidate with a stated reading or with unknown calls", async () => {
    const dear = { plan: () => ({ input: 100, execute: false }) };
    const stated = await bare(({ arms }) => Object.assign(arms.chisel, { most_tokens: 1 }), dear);
    const unknown = await bare(({ arms }) =>
      Object.assign(arms.chisel, { unknown_requests: 1, most_tokens: undefined }),
    );
    expect([stated, unknown].map(({ verdict }) => verdict.cot_40pct_gate_passed)).toEqual([false, false]);
  });

  test.each([
    [/arms.chisel.totals.*not input plus output/, ({ arms }) => arms.chisel.totals.total_tokens--],
    [/more successes than settled/, ({ arms }) => arms.chisel.successes++],
    [/arms.native.totals/, ({ arms }) => delete arms.native.totals],
  ])("is refused if it contradicts itself: %s", async (reason, change) => {
    await expect(bare(change, { tasks: 2 })).rejects.toThrow(reason);
  });
});
