import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { normalQuantile, sampleSize, tQuantile } from "../../src/evidence/statistics/inference.js";
import { ratioInterval, sampleOf } from "../../src/evidence/statistics/sample.js";
import { testSaving } from "../../src/evidence/statistics/saving.js";
import { tango, testSuccess } from "../../src/evidence/statistics/success.js";

const exactly = (cost) => ({ plain: cost, least: cost, most: cost });
const costs = (control, candidate) => ({ control: exactly(control), candidate: exactly(candidate) });
const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const flips = (n, b, c, size = 1) =>
  many(n, (index) => ({ size, gained: index < b ? size : 0, lost: index >= n - c ? size : 0 }));

describe("published vectors", () => {
  test.each([
    ["Tango 1998", [4, 9, 3, 16], 0.95, ["-0.027", "0.390"]],
    ["Tango 1998", [43, 0, 1, 0], 0.9, ["-0.096", "0.037"]],
    ["Agresti and Min 2005", [53, 16, 8, 9], 0.95, ["-0.020", "0.207"]],
    ["Fagerland 2014", [1, 1, 7, 12], 0.95, ["-0.517", "-0.026"]],
    ["contingencytables", [59, 6, 16, 80], 0.95, ["-0.1240", "-0.0054"]],
    ["contingencytables", [0, 3, 0, 0], 0.95, ["-0.1230", "1.0000"]],
  ])("Tango's interval: %s, %j", (_, [a, b, c, d], level, limits) => {
    const interval = tango(b, c, a + b + c + d, normalQuantile((1 + level) / 2));
    expect(interval.map((limit, side) => limit.toFixed(limits[side].split(".")[1].length))).toEqual(limits);
  });

  test("the ratio of totals: Davison and Hinkley's city data", () => {
    const sample = sampleOf([138, 93, 61, 179, 48, 37, 29, 23, 30, 2], [143, 104, 69, 260, 75, 63, 50, 48, 111, 50]);
    const [low, high] = ratioInterval(sample);
    expect(sample.moments.y / sample.moments.x).toBe(1.5203125);
    expect(Math.abs(low - 1.251)).toBeLessThan(0.015);
    expect(Math.abs(high - 2.109)).toBeLessThan(0.05);
  });

  test("the sample size: Miller 2024", () => expect(sampleSize(1 / 9, 0.03, 0.025)).toBe(969));

  test("the t quantile: printed tables", () => {
    expect([tQuantile(0.99, 1), tQuantile(0.95, 10), tQuantile(0.99, 120)].map((t) => t.toFixed(3))).toEqual([
      "31.821",
      "1.812",
      "2.358",
    ]);
  });
});

describe("success", () => {
  test.each([
    [51, 0, 0, "inconclusive"],
    [52, 0, 0, "supported"],
    [51, 20, 0, "inconclusive"],
    [98, 3, 3, "supported"],
    [98, 4, 4, "inconclusive"],
    [98, 0, 20, "refuted"],
  ])("of %i tasks, %i gained and %i lost is %s", (n, b, c, verdict) => {
    expect(testSuccess(flips(n, b, c), 5).verdict).toBe(verdict);
  });

  test("repeats that agree with each other add no evidence", () => {
    expect(testSuccess(flips(30, 0, 0, 10), 5)).toMatchObject({ verdict: "inconclusive", clusters_needed: 118 });
    expect(testSuccess(flips(98, 4, 4, 10), 5).verdict).toBe("inconclusive");
    expect(testSuccess(flips(980, 40, 40), 5).verdict).toBe("supported");
  });

  test("the number of tasks that it asks for does settle the same pattern", () => {
    const needed = testSuccess(flips(100, 10, 10), 5).clusters_needed;
    expect(needed).toBe(500);
    expect(testSuccess(flips(needed, needed / 10, needed / 10), 5).verdict).toBe("supported");
  });

  test("the interval holds its estimate, and mirrors when the arms are swapped", () => {
    const count = fc.nat(60);
    const mirrors = (b, c, rest) => {
      const [forward, back] = [flips(b + c + rest + 1, b, c), flips(b + c + rest + 1, c, b)].map((it) =>
        testSuccess(it, 5),
      );
      expect(forward.interval[0]).toBeLessThanOrEqual(forward.points);
      expect(forward.interval[1]).toBeGreaterThanOrEqual(forward.points);
      expect(forward.interval[0]).toBeCloseTo(-back.interval[1], 3);
    };
    fc.assert(fc.property(count, count, count, mirrors), { seed: 1 });
  });
});

describe("saving", () => {
  const noisy = many(60, (index) => costs(1000 + ((index * 37) % 400), 500 + ((index * 53) % 200)));

  test("the largest supported saving is supported, and the next is not", () => {
    const { supported_pct: best, pct } = testSaving(noisy, 0);
    expect(best).toBeLessThan(pct);
    expect([best, best + 1, 60].map((bar) => testSaving(noisy, bar).verdict)).toEqual([
      "supported",
      "inconclusive",
      "refuted",
    ]);
  });

  test("costs exactly in proportion are neither more nor less than that saving", () => {
    const exact = many(60, (index) => costs(1005 + 35 * index, 603 + 21 * index));
    expect([39, 40, 41].map((bar) => testSaving(exact, bar).verdict)).toEqual(["supported", "inconclusive", "refuted"]);
  });

  test("one task, or one runaway of the control, shows nothing", () => {
    expect(testSaving([costs(1000, 1)], 40)).toMatchObject({ verdict: "inconclusive", interval: null });
    const runaway = [costs(1e6, 100), ...many(99, () => costs(100, 100))];
    expect(testSaving(runaway, 40).verdict).toBe("inconclusive");
  });

  test("missing counts neither support nor refute", () => {
    const unknown = { plain: 0, least: 0, most: Infinity };
    const verdict = (side) =>
      testSaving(
        many(60, () => ({ ...costs(100, 100), [side]: unknown })),
        40,
      ).verdict;
    expect([verdict("control"), verdict("candidate")]).toEqual(["inconclusive", "inconclusive"]);
  });
});
