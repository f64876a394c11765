import seedrandom from "seedrandom";
import { expect, test } from "vitest";
import { testShare } from "../../src/evidence/statistics/share.js";

const episode = (task, passed) => ({ task, end: { score: { passed, total: 100 } } });
const pairsOf = (rows) =>
  rows.map(([control, candidate], n) => ({ control: episode(n, control), candidate: episode(n, candidate) }));

test("the interval is that of the paired t test", () => {
  // Student's sleep data, in tenths of an hour and moved up by 20. The mean is 15.8, with a standard error of 3.8896.
  const first = [7, -16, -2, -12, -1, 34, 37, 8, 0, 20];
  const second = [19, 8, 11, 1, -1, 44, 55, 16, 46, 34];
  const rows = first.map((value, n) => [20 + value, 20 + second[n]]);
  const reach = 1.8331 * 3.8896;
  expect(testShare(pairsOf(rows), {})).toMatchObject({
    points: 15.8,
    interval: [expect.closeTo(15.8 - reach, 2), expect.closeTo(15.8 + reach, 2)],
  });
});

test("agreement, a few tasks and one family show nothing, and a steady loss refutes a gain", () => {
  const many = (row, length) => pairsOf(Array.from({ length }, () => row));
  const oneFamily = Object.fromEntries(Array.from({ length: 30 }, (_, n) => [n, "all"]));
  const tests = [
    testShare(many([5, 5], 30), {}),
    testShare(many([0, 90], 6), {}),
    testShare(many([0, 90], 30), oneFamily),
  ];
  expect(tests).toMatchObject(tests.map(() => ({ verdict: "inconclusive", interval: null })));
  expect(testShare(many([50, 40], 30), {})).toMatchObject({ verdict: "refuted", points: -10 });
});

test("equally good conditions are seldom told apart", () => {
  const random = seedrandom("share");
  const share = () => (random() < 0.6 ? 0 : Math.round(100 * random()));
  const verdicts = Array.from(
    { length: 1000 },
    () => testShare(pairsOf(Array.from({ length: 17 }, () => [share(), share()])), {}).verdict,
  );
  expect(verdicts.filter((verdict) => verdict === "supported").length).toBeLessThan(20);
});
