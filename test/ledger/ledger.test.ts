import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { tryLock } from "../../src/ledger/lock.js";
import { readChain } from "../../src/ledger/reader.js";
import { readTranscript, storeTranscript } from "../../src/ledger/transcripts.js";
import { openWriter } from "../../src/ledger/writer.js";
import { scratch } from "../support/cli.js";

const manifest = { experiment: { epsilon: 0 }, arms: { native: { control: null, settings: {} } } };
const start = { type: "start", at: "now" };
const end = { type: "end", outcome: "done", score: { passed: 1, total: 1 }, ms: 1 };

async function read(dir, under = manifest) {
  const attempts = [];
  const chain = await readChain(dir, under, "native", (attempt) => attempts.push(attempt));
  return { ...chain, attempts };
}

async function append(dir, entries) {
  const writer = openWriter(dir, await read(dir));
  for (const [task, event] of entries) writer.journal({ arm: "native", task, repeat: 1, attempt: 1 }).record(event);
  writer.close();
  return join(dir, "ledger", "native.jsonl");
}

test("interleaved attempts come back whole, whatever their tasks are called", async () => {
  await fc.assert(
    fc.asyncProperty(fc.uniqueArray(fc.string({ unit: "binary" }), { minLength: 1 }), async (tasks) => {
      const dir = scratch();
      await append(
        dir,
        tasks.map((task) => [task, start]),
      );
      await append(
        dir,
        tasks.slice(1).map((task) => [task, end]),
      );
      const { attempts, damage } = await read(dir);
      expect(damage).toBeNull();
      expect(attempts.map(({ task, events }) => [task, events.length])).toEqual([
        ...tasks.slice(1).map((task) => [task, 2]),
        [tasks[0], 1],
      ]);
    }),
    { seed: 1, numRuns: 40 },
  );
});

test("a last line cut at any byte is repaired, and nothing else is lost", async () => {
  const dir = scratch();
  const file = await append(dir, [
    ["a", start],
    ["a", end],
    ["é✓", start],
  ]);
  const whole = readFileSync(file);
  for (let size = whole.lastIndexOf("\n", -2) + 1; size < whole.length; size++) {
    writeFileSync(file, whole.subarray(0, size));
    await append(dir, [["b", start]]);
    const { attempts, damage, torn } = await read(dir);
    expect({ damage, torn }).toEqual({ damage: null, torn: false });
    expect(attempts.map(({ task }) => task)).toEqual(size === whole.length - 1 ? ["a", "é✓", "b"] : ["a", "b"]);
  }
});

test("a changed byte further up is reported with its line", async () => {
  const dir = scratch();
  const file = await append(dir, [
    ["a", start],
    ["b", start],
    ["a", end],
    ["b", end],
  ]);
  const whole = readFileSync(file);
  await fc.assert(
    fc.asyncProperty(fc.nat(whole.lastIndexOf("\n", -2)), fc.integer({ min: 1, max: 255 }), async (at, flip) => {
      writeFileSync(
        file,
        whole.map((byte, index) => (index === at ? byte ^ flip : byte)),
      );
      expect((await read(dir)).damage?.line).toBe(whole.subarray(0, at).toString().split("\n").length);
    }),
    { seed: 2, numRuns: 200 },
  );
});

test("a chain is bound to the settings that it was written under", async () => {
  const dir = scratch();
  await append(dir, [["a", start]]);
  const { damage } = await read(dir, { ...manifest, experiment: { epsilon: 5 } });
  expect(damage).toMatchObject({ line: 1, reason: expect.stringContaining("run.json") });
});

test("a transcript is stored once, and an altered one is noticed", () => {
  const dir = scratch();
  const hash = storeTranscript(dir, { b: 1, a: 2 });
  expect(storeTranscript(dir, { a: 2, b: 1 })).toBe(hash);
  expect(readTranscript(dir, hash)).toEqual({ kind: "found", value: { a: 2, b: 1 } });
  writeFileSync(join(dir, "transcripts", `${hash}.json`), "{}");
  expect(readTranscript(dir, hash)).toEqual({ kind: "altered" });
});

test("a lock has one holder at a time", async () => {
  const dir = scratch();
  const release = await tryLock(dir, "native");
  expect(await tryLock(join(dir, "."), "native")).toBeNull();
  release();
  const again = await tryLock(dir, "native");
  expect(again).toBeTypeOf("function");
  again();
});
