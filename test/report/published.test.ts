import { readFileSync } from "node:fs";
import { execa } from "execa";
import { expect, test } from "vitest";
import { packaged } from "../../src/config/paths.js";
import { hmm, scratch } from "../support/cli.js";

const THEIRS = process.env.HMM_PUBLISHED_AGGREGATE;
const ours = (file) => packaged("reproduction", "published", file);
const read = (file) => JSON.parse(readFileSync(file, "utf8"));

test("the authors' own file gives its savings and its seven booleans, and our copy has its counts", async ({
  skip,
}) => {
  skip(!THEIRS, "set HMM_PUBLISHED_AGGREGATE to the authors' MBPP aggregate");
  const { exitCode, stdout } = await hmm(scratch(), ["gates", THEIRS, "--json"]);
  const [verdict, theirs] = [JSON.parse(stdout), read(THEIRS)];
  const booleans = Object.entries(theirs).filter(([key]) => /_passed$|^benefit_claim_eligible$/.test(key));
  expect([exitCode, booleans.length]).toEqual([1, 7]);
  expect(verdict).toMatchObject(Object.fromEntries(booleans));
  expect(verdict.native_saving_pct).toBeCloseTo(theirs.native_saving_pct, 10);
  expect(verdict.cot_saving_pct).toBeCloseTo(theirs.cot_saving_pct, 10);
  expect(theirs.arms).toMatchObject(read(ours("mbpp.json")).arms);
});

test("the published claim holds against native only, and only as a point estimate", async () => {
  const { exitCode, stdout } = await hmm(scratch(), ["gates", ours("mbpp.json"), "--claims", ours("claims.yaml")]);
  expect(exitCode).toBe(1);
  expect(stdout).toMatch(/against native: inconclusive \(it holds, but only as a point estimate/);
  expect(stdout).toMatch(/against cot-only: refuted/);
});

test("one command recomputes the published figures", async () => {
  const { stdout } = await execa(process.execPath, [ours("recompute.js")]);
  expect(stdout).toMatch(/native: +80.35% saved.*cot-only: +29.46% saved.*native: +31% saved.*cot-only: +6% saved/s);
  expect(stdout).toMatch(/70 -> 84 of 98 +87.93% to 87.94%/);
});
