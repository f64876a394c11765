import { join } from "node:path";
import { expect, test } from "vitest";
import { compare } from "../../src/evidence/compare.js";
import { sideReader } from "../../src/evidence/sides.js";
import { renderCompare } from "../../src/report/compare.js";
import { strongestSentence } from "../../src/report/sentence.js";
import { scratch } from "../support/cli.js";
import { SETTINGS, writeRun } from "./fixture.js";

const run = (options) => writeRun(scratch(), { transcripts: false, ...options });
const single = (options) => run({ arms: { native: SETTINGS.native }, ...options });

async function compared(control, candidate, { home, ...question } = {}) {
  const sides = await sideReader(() => home)(control, candidate);
  return compare(...sides, { min_saving: 0, margin: 5, metric: "tokens", ...question });
}

test("two runs are paired by task, with the settings that differ", async () => {
  const after = single({ plan: () => ({ input: 700 }), experiment: { host: { name: "mine", files: {} } } });
  const result = await compared(single(), after, { min_saving: 25 });
  expect(result).toMatchObject({ verdict: "supported", pairs: 60, saving: { supported_pct: 30 } });
  expect(result.differences).toEqual([{ setting: "host.name", left: "builtin", right: "mine" }]);
  expect((await compared(single(), after, { min_saving: 35 })).verdict).toBe("refuted");
});

test("a saving does not make up for lost quality", async () => {
  const after = single({ plan: (_, task) => ({ input: 100, solved: task >= 20 }) });
  const result = await compared(single(), after);
  expect(result).toMatchObject({ verdict: "refuted", saving: { verdict: "supported" } });
  expect(strongestSentence(result)).toMatch(/at least 90% fewer tokens.*success rate is lower/);
});

test("a side may be an arm of the latest run, or a run that takes the other side's arm", async () => {
  const home = run();
  expect((await compared("cot-only", "chisel", { home })).differences).toMatchObject([
    { setting: "arm.graph.execute" },
  ]);
  expect((await compared(`${run()}:chisel`, home)).saving.pct).toBe(0);
  expect((await compared(home, single())).saving.pct).toBe(0);
  expect(
    (await compared(writeRun(join(scratch(), "at 10:30@2"), { arms: { a: SETTINGS.native } }), "native", { home }))
      .pairs,
  ).toBe(60);
});

test("an arm against its own repeat shows the noise", async () => {
  const plan = (_, task, repeat) => ({ input: 1000 + ((task * 37 + repeat * 101) % 300) });
  const dir = single({ experiment: { repeats: 2 }, plan });
  const { verdict, pairs, saving } = await compared(`${dir}@1`, `${dir}:native@2`);
  expect([verdict, pairs, ...saving.interval.map(Math.sign)]).toEqual(["inconclusive", 60, -1, 1]);
});

test("money can rise while tokens fall", async () => {
  const prices = { input: 1, output: 4, cached_input: 0.1, currency: "EUR" };
  const before = single({ prices, plan: () => ({ input: 1000, cached: 900 }) });
  const after = single({ prices, plan: () => ({ input: 500 }) });
  expect((await compared(before, after)).verdict).toBe("supported");
  const result = await compared(before, after, { metric: "cost" });
  expect(result).toMatchObject({ verdict: "refuted", unit: "EUR", control: { spent: expect.closeTo(0.0342, 9) } });
  expect(renderCompare(result)).toMatch(/Tokens fall, but money rises/);
});

test("each side is priced at its own actor's prices", async () => {
  const priced = (input) => single({ prices: { input, output: 0, currency: "USD" } });
  expect((await compared(priced(4), priced(1), { metric: "cost" })).saving.pct).toBeCloseTo(75);
});

test("an unfinished run supports nothing, while a smaller finished one is paired where it can be", async () => {
  const cheap = { input: 100 };
  const unfinished = await compared(single(), single({ plan: (_, task) => (task === 0 ? [] : cheap) }));
  expect(unfinished.verdict).toBe("inconclusive");
  expect(strongestSentence(unfinished)).toMatch(/Nothing can be claimed.*59 of 60/);
  const limited = await compared(single(), single({ experiment: { limit: 55 }, plan: () => cheap }));
  expect(limited).toMatchObject({ verdict: "supported", pairs: 55, unpaired: 5 });
});

test("too few tasks are inconclusive, with the number needed", async () => {
  const home = run({ tasks: 20 });
  const result = await compared("native", "chisel", { home });
  expect(renderCompare(result)).toMatch(/Verdict: inconclusive \(about 118 tasks would settle it, and there are 20\)/);
});

test.each([
  [/name one, as in/, () => [run(), run()]],
  [/has no arm "chisle": it has native, cot-only, chisel/, () => [`${run()}:chisle`, single()]],
  [/does not exist/, () => [join(scratch(), "gone"), single()]],
  [/names repeat 2/, () => [`${single()}@2`, single()]],
  [/not run on the same task data/, () => [single({ experiment: { data_sha256: "other" } }), single()]],
  [/no task in common/, () => [single({ plan: () => [] }), single()]],
  [/has no prices/, () => [single(), single(), { metric: "cost" }]],
])("a wrong call is named: %s", async (reason, args) => {
  await expect(compared(...args())).rejects.toThrow(reason);
});
