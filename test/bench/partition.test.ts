import fc from "fast-check";
import { expect, test } from "vitest";
import { givenPartition, seededPartition } from "../../src/bench/partition.js";
import { fingerprint } from "../../src/config/hash.js";
import { hmm, scratch } from "../support/cli.js";

const SPLITS = ["train", "validation", "test"];
const member = fc.record({ id: fc.string(), family: fc.nat(30).map(String), split: fc.constantFrom(...SPLITS) });
const withShuffle = fc
  .uniqueArray(member, { selector: ({ id }) => id, maxLength: 80, size: "max" })
  .chain((all) => fc.tuple(fc.constant(all), fc.shuffledSubarray(all, { minLength: all.length })));
const given = (members) => givenPartition(members, ({ split }) => split);

test.each([
  ["seeded", seededPartition, () => true],
  ["given", given, ({ split }) => split === "test"],
])("a %s partition cuts no family, loses no task that it must keep, and ignores input order", (_, divide, kept) => {
  const property = fc.property(withShuffle, ([members, shuffled]) => {
    const { sha256, ...partition } = divide(members);
    expect(JSON.stringify(divide(shuffled))).toBe(JSON.stringify({ ...partition, sha256 }));
    expect(sha256).toBe(fingerprint(partition));
    const ids = SPLITS.flatMap((split) => partition[split]);
    expect(new Set(ids).size).toBe(ids.length);
    expect(ids).toEqual(expect.arrayContaining(members.filter(kept).map(({ id }) => id)));
    const families = SPLITS.flatMap((split) => [...new Set(partition[split].map((id) => partition.families[id]))]);
    expect(new Set(families).size).toBe(families.length);
  });
  fc.assert(property, { seed: 1 });
});

test("hmm partition prints the same split on every machine, and lists the names for a wrong one", async () => {
  const { stdout } = await hmm(scratch(), ["partition", "--bench", "starter", "--json"]);
  const partition = JSON.parse(stdout);
  expect(SPLITS.map((split) => partition[split].length)).toEqual([6, 6, 18]);
  expect(partition.sha256).toMatchInlineSnapshot(`"7ac6cdb51a98c09aea246b0ff2a06c5f649cf26b7f6b5d234e644a4488c819bb"`);
  const wrong = await hmm(scratch(), ["partition", "--bench", "mbp"]);
  expect(wrong).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(/^error: "mbp".*starter, mbpp/) });
});
