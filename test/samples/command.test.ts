import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { passAtK } from "../../src/samples/pass-at-k.js";
import { withMembers } from "../../src/score/jsonl.js";
import { hmm, scratch } from "../support/cli.js";
import { needDataset, needFile } from "../support/data.js";

const row = (task_id, body) => JSON.stringify({ task_id, solution: `def backwards(s): return ${body}` });
const [RIGHT, WRONG] = [row("starter/backwards", "s[::-1]"), row("starter/backwards", "s")];
const parse = (text) => text.toString().trim().split("\n").map(JSON.parse);

async function score(content, { name = "in.jsonl", bench = "starter", out = "out.jsonl", flags = [] } = {}) {
  const dir = scratch();
  writeFileSync(join(dir, name), content);
  const result = await hmm(dir, ["score", "--bench", bench, name, "--out", out, ...flags]);
  return { ...result, files: readdirSync(dir), rows: existsSync(join(dir, out)) && readFileSync(join(dir, out)) };
}

test("rows come back in order with their other fields untouched, and pass@k is printed", async () => {
  const odd = `{"seed": 12345678901234567890, "logprob": NaN, "t": 1.0, "passed": false, ${RIGHT.slice(1)}`;
  const { stdout, rows } = await score([WRONG, odd, WRONG, WRONG].join("\n"), { flags: ["--k", "1,2,5"] });
  expect(rows.toString().match(/"passed": \w+/g)).toEqual([false, true, false, false].map((v) => `"passed": ${v}`));
  expect(rows.toString()).toContain('{"seed": 12345678901234567890, "logprob": NaN, "t": 1.0, "task_id"');
  expect(stdout).toMatch(/4 samples for 1 of 30 tasks; 1 passed.*pass@1 +25\.00%.*pass@2 +50\.00%.*pass@5 needs/s);
});

test("failures that a package would cure are pointed out", async () => {
  const { stdout } = await score(row("starter/backwards", "__import__('absent')"));
  expect(stdout).toContain("1 sample failed on a missing module");
});

test("a BOM, CRLF, blank lines and gzip change nothing, and a file can be scored in place", async () => {
  const clean = await score(`${RIGHT}\n${WRONG}\n`);
  const messy = `\ufeff${RIGHT}\r\n\r\n ${WRONG}\r\n\r\n`;
  expect((await score(messy, { out: "in.jsonl" })).rows).toEqual(clean.rows);
  expect(gunzipSync((await score(gzipSync(messy), { name: "in.jsonl.gz", out: "o.gz" })).rows)).toEqual(clean.rows);
});

test.each([
  ["cut", `${RIGHT}\n\n{"task_id": `, /in\.jsonl:3: expected one JSON object/],
  ["an unknown task", `${RIGHT}\n${row("starter/none", "s")}`, /in\.jsonl:2: starter has no task "starter\/none"/],
  ["without code", '{"task_id": "starter/backwards"}', /in\.jsonl:1: expected "completion" or "solution"/],
  ["not UTF-8", Buffer.from(`${RIGHT}\n"é"`, "latin1"), /in\.jsonl:2: .*utf-8/],
  ["one endless line", "x".repeat(9 * 2 ** 20), /in\.jsonl:1: the line is longer than the limit/],
  ["empty", "\n", /in\.jsonl has no samples/],
])("a file that is %s gets one line, exit 2 and no output file", async (_, content, message) => {
  const { exitCode, stderr, files } = await score(content);
  expect({ exitCode, lines: stderr.split("\n").length, files }).toEqual({ exitCode: 2, lines: 1, files: ["in.jsonl"] });
  expect(stderr).toMatch(message);
});

test("an MBPP id is a number, a string or a full name", async (context) => {
  await needDataset(context, "mbpp");
  const { stdout } = await score([11, "11", "Mbpp/11"].map((id) => row(id, "s")).join("\n"), { bench: "mbpp" });
  expect(stdout).toContain("3 samples for 1 of 427 tasks");
});

test.for([
  ["qwen2.5-coder_7b_results.jsonl", 120],
  ["codellama_7b_results.jsonl", 47],
])("%s gets its own evaluator's verdict on every row", async ([name, passes], context) => {
  await needDataset(context, "humaneval");
  const given = readFileSync(needFile(context, "HMM_SAMPLES_DIR", name));
  const { rows, stdout } = await score(given, { bench: "humaneval", flags: ["--json"] });
  expect(parse(rows).map(({ passed }) => passed)).toEqual(parse(given).map(({ passed }) => passed));
  expect(JSON.parse(stdout).passed).toBe(passes);
});

test("setting members of JSON text agrees with setting them on the value", () => {
  const objects = fc.dictionary(fc.oneof(fc.string(), fc.constant("passed")), fc.jsonValue());
  const property = fc.property(objects, fc.constantFrom(0, 1), (object, indent) => {
    const text = JSON.stringify(object, null, indent);
    expect(JSON.parse(withMembers(text, { passed: true }))).toEqual({ ...JSON.parse(text), passed: true });
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("pass@k is the share of all draws of k samples that hold a pass", () => {
  const draws = fc.property(fc.array(fc.boolean(), { minLength: 1, maxLength: 8 }), fc.nat(), (passes, n) => {
    const k = 1 + (n % passes.length);
    const subsets = Array.from({ length: 2 ** passes.length }, (_, bits) => passes.filter((_, i) => (bits >> i) & 1));
    const ofSize = subsets.filter((subset) => subset.length === k);
    const { estimate } = passAtK([{ samples: passes.length, passed: passes.filter(Boolean).length }], k);
    expect(estimate).toBeCloseTo(ofSize.filter((subset) => subset.includes(true)).length / ofSize.length, 12);
  });
  fc.assert(draws, { seed: 1 });
});

test("with one sample for each task, the interval is Wilson's", () => {
  const { interval } = passAtK(
    Array.from({ length: 263 }, (_, i) => ({ samples: 1, passed: Number(i < 81) })),
    1,
  );
  expect(interval.map((end) => end.toFixed(4))).toEqual(["0.2553", "0.3662"]);
});
