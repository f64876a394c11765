import { cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parseShard } from "../../src/ledger/shards.js";
import { slotsOf } from "../../src/run/pending.js";
import { coder } from "../support/coder.js";
import { expectVerified, settledPart, setUp } from "./support.js";

const MERGED = "runs/additions-all-merged";

test("shards take every slot once, and differ in size by one at most", () => {
  const sizes = [fc.integer({ min: 1, max: 40 }), fc.integer({ min: 1, max: 4 }), fc.integer({ min: 1, max: 50 })];
  const property = fc.property(...sizes, (size, repeats, count) => {
    const experiment = { tasks: Array.from({ length: size }, (_, n) => `t${n}`), repeats };
    const shards = Array.from({ length: count }, (_, at) => slotsOf(experiment, { index: at + 1, count }));
    const names = (slots) => slots.map(({ task, repeat }) => `${task} ${repeat}`).sort();
    expect(names(shards.flat())).toEqual(names(slotsOf(experiment)));
    const lengths = shards.map(({ length }) => length);
    expect(Math.max(...lengths) - Math.min(...lengths)).toBeLessThanOrEqual(1);
  });
  fc.assert(property, { seed: 1 });
});

test.each(["0/3", "4/3", "1/0", "2", "1/3/5", "-1/3", "a/b", "", "1/99999999999"])(
  "the shard %j is refused",
  (text) => {
    expect(() => parseShard(text)).toThrow(/expected I\/N/);
  },
);

test("merged shards give a local run's results, and gates, verify and report take them", async () => {
  const rig = await setUp(5);
  const repeats = ["--repeats", "2"];
  await rig.run("local", ...repeats);
  const shards = [1, 2, 3].map((index) => `runs/additions-all-shard-${index}-of-3`);
  for (const index of [1, 2, 3]) {
    const shard = await rig.start([...rig.args, "--base-url", rig.server.url, ...repeats, "--shard", `${index}/3`]);
    expect(shard).toMatchObject({ exitCode: 0, stderr: expect.stringContaining(`hmm aggregate ${shards[index - 1]}`) });
  }
  expect(rig.server.books.calls).toBe(2 * rig.events("call", "local").length);
  const alone = JSON.parse((await rig.start(["gates", shards[0], "--json"])).stdout);
  expect(alone.findings.evidence_gate_passed).toEqual([expect.stringContaining("has settled 4 of 10")]);

  const partial = await rig.start(["aggregate", shards[2], shards[0], "--json"]);
  expect(partial).toMatchObject({ exitCode: 0, stderr: expect.stringContaining("Missing: shard 2 of 3.") });
  expect(JSON.parse(partial.stdout)).toMatchObject({ complete: false, native_saving_pct: null });

  expect(await rig.start(["aggregate", ...shards])).toMatchObject({
    exitCode: 0,
    stderr: expect.not.stringContaining("Missing"),
  });
  expect(settledPart(rig.aggregate(MERGED))).toEqual(settledPart(rig.aggregate("local")));
  await expectVerified(rig);
  expect((await rig.start(["gates", "--json"])).stdout).toBe((await rig.start(["gates", "local", "--json"])).stdout);
  expect((await rig.start(["report", "--format", "csv"])).exitCode).toBe(0);

  // Fewer shards must not replace more.
  const whole = readFileSync(join(rig.dir, MERGED, "aggregate.json"));
  expect((await rig.start(["aggregate", shards[0], shards[1]])).stderr).toContain(`${MERGED}-2`);
  for (const out of [MERGED, "local"]) {
    expect(await rig.start(["aggregate", shards[0], shards[1], "--out", out])).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining("holds what these shards do not"),
    });
  }
  await rig.start(["aggregate", ...shards.toReversed(), "--out", "again"]);
  expect([MERGED, "again"].map((dir) => readFileSync(join(rig.dir, dir, "aggregate.json")))).toEqual([whole, whole]);

  // Without --shard, a run takes on what is left.
  const { calls } = rig.server.books;
  expect((await rig.run(`${MERGED}-2`, ...repeats)).exitCode).toBe(0);
  expect(rig.server.books.calls - calls).toBe(rig.events("call", shards[2]).length);
  expect(settledPart(rig.aggregate(`${MERGED}-2`))).toEqual(settledPart(rig.aggregate("local")));
  await expectVerified(rig);
});

test("overlapping and mismatched shards are refused by name, and nothing is written", async () => {
  const rig = await setUp(2);
  const arm = (text) => writeFileSync(join(rig.dir, "mine.yaml"), `extends: chisel\n${text}`);
  const run = (out, ...more) => rig.run(out, "--arm", "mine.yaml", ...more);
  arm("");
  await run("first", "--shard", "1/2");
  await run("second", "--shard", "2/2");
  await run("thirds", "--shard", "2/3");
  await run("whole");
  await run("seeded", "--shard", "2/2", "--repeats", "2");
  rig.script = (body) => coder(Object.assign(body, { model: "another" }));
  await run("served", "--shard", "2/2");
  expect(await run("first", "--shard", "1/3")).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("holds shard 1/2"),
  });
  arm("stop: {on_repeat: false}\n");
  await run("armed", "--shard", "2/2");
  cpSync(join(rig.dir, "first"), join(rig.dir, "copy"), { recursive: true });
  const manifest = join(rig.dir, "second", "run.json");
  writeFileSync(manifest, JSON.stringify({ ...JSON.parse(readFileSync(manifest, "utf8")), hmm: "0.0.1" }));
  for (const [other, message] of [
    ["copy", /first and copy overlap: both hold shard 1\/2/],
    ["whole", /whole was run without --shard/],
    ["thirds", /first is one of 2, and thirds one of 3/],
    ["seeded", /repeats is 1 in first, and 2 in seeded/],
    ["armed", /mine\.stop\.on_repeat is true in first, and false in armed/],
    ["served", /server\.model is "scripted" in first, and "another" in served/],
    ["second", /hmm is "[\d.]+" in first, and "0\.0\.1" in second/],
    ["absent", /absent is not a run directory/],
  ]) {
    const { exitCode, stderr } = await rig.start(["aggregate", "first", other]);
    expect([exitCode, stderr.split("\n")]).toEqual([2, [expect.stringMatching(message)]]);
  }
  expect(existsSync(join(rig.dir, "runs"))).toBe(false);
});
