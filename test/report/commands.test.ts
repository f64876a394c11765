import { appendFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { describe, expect, test } from "vitest";
import { chainPath, SETTINGS, writeRun } from "../evidence/fixture.js";
import { hmm, scratch } from "../support/cli.js";

function setUp(options) {
  const cwd = scratch();
  const dir = writeRun(join(cwd, "runs", "one"), { transcripts: false, ...options });
  const claims = (...list) => {
    writeFileSync(join(cwd, "claims.yaml"), JSON.stringify({ claims: list }, null, 1));
    return ["--claims", "claims.yaml"];
  };
  return { cwd, dir, claims, call: (...args) => hmm(cwd, args.flat()) };
}

test("without a path the commands take the latest run, and say which", async () => {
  const { call } = setUp();
  for (const args of [["aggregate"], ["gates"], ["verify"], ["compare", "native", "chisel"]]) {
    expect(await call(args)).toMatchObject({ exitCode: 0, stderr: "Using the latest run, runs/one" });
  }
});

test("the comparison is aligned, and says what its totals leave out", async () => {
  const prices = { input: 1, output: 4, cached_input: 0, currency: "USD" };
  const plans = {
    native: { input: 1000, cached: 900, malformed: true },
    "cot-only": { input: 400, effect: "other" },
    chisel: [
      { input: 30, abandoned: true },
      { input: 600, failed: [{ bound: 90 }] },
    ],
  };
  const { stdout } = await setUp({ tasks: 2, prices, plan: (arm) => plans[arm] }).call("aggregate");
  expect(stdout.split("\n").slice(0, 13)).toEqual([
    "fixture, test split, 2 tasks, fixture",
    "",
    "arm       solved  tokens  input  output  calls  substitutions  malformed  checked     USD",
    "native       2/2   6,000  6,000       0      6              0       100%     100%  0.0006",
    "cot-only     2/2   2,400  2,400       0      6              0         0%       0%  0.0024",
    "chisel       2/2   1,200  1,200       0      4              4         0%     100%  0.0012",
    "",
    "chisel against native:    80.00% saved (at worst 76.00% saved), as many solved",
    "  in money:               100.00% more spent: tokens fall, but money rises",
    "chisel against cot-only:  50.00% saved (at worst 40.00% saved), as many solved",
    "  in money:               50.00% saved",
    "",
    "Not in chisel's tokens: 2 calls of unknown cost; 2 calls (60 tokens) in abandoned attempts.",
  ]);
});

test("several directories are each written", async () => {
  const { cwd, dir, call } = setUp({ tasks: 2 });
  const other = writeRun(join(cwd, "other"), { tasks: 3 });
  expect((await call("aggregate", dir, other)).stdout).toMatch(/2 tasks.*3 tasks/s);
  expect([dir, other].map((run) => existsSync(join(run, "aggregate.json")))).toEqual([true, true]);
});

test("missing arms give the command that adds them, and the verdict shows earlier tries", async () => {
  const { cwd, call } = setUp();
  writeRun(join(cwd, "my run"), { arms: { chisel: SETTINGS.chisel }, experiment: { limit: 5, repeats: 2 } });
  const { exitCode, stdout } = await call("gates", "my run");
  expect(exitCode).toBe(1);
  expect(stdout).toContain("hmm run --bench fixture --arm native --arm cot-only --limit 5 --repeats 2 --out 'my run'");
  expect(stdout).toContain("2 other configurations");
});

test("a native arm that is not the shipped one is pointed out", async () => {
  const { dir, call } = setUp({ tasks: 1 });
  const file = join(dir, "run.json");
  writeFileSync(file, readFileSync(file, "utf8").replace('"source": "native"', '"source": "./native.yaml"'));
  expect((await call("gates")).stdout).toContain("native is ./native.yaml, not the arm that hmm ships");
});

test("--require lets only the chosen gates decide", async () => {
  const { dir, call } = setUp({ tasks: 10 });
  expect((await call("gates", dir, "--require", "cot_40pct", "quality_gate_passed")).exitCode).toBe(0);
  expect((await call("gates", dir, "--require", "cot_40pct", "--require", "evidence")).exitCode).toBe(1);
  const { exitCode, stderr } = await call("gates", "--require", "cot_41pct");
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining("The gates are")]);
});

test("a damaged ledger is refused by every command, whatever was asked", async () => {
  const { dir, call, claims } = setUp();
  appendFileSync(chainPath(dir, "native"), "{}\n");
  const commands = [["aggregate"], ["verify"], ["gates", "--require", "cot_40pct"], ["compare", "cot-only", "chisel"]];
  for (const args of [...commands, ["gates", ...claims({ claim: "Some", min_saving: 1 })]]) {
    const { exitCode, stdout } = await call(args);
    expect([exitCode, stdout]).toEqual([1, expect.stringContaining("native.jsonl:781: it is not a ledger event")]);
  }
});

test("compare exits by its verdict", async () => {
  const { call } = setUp();
  const exit = async (...flags) => (await call("compare", "cot-only", "chisel", flags)).exitCode;
  expect(await exit("--min-saving", "60%")).toBe(0);
  expect(await exit("--min-saving", "70")).toBe(1);
  expect(await exit("--margin", "0")).toBe(3);
  expect(await exit("--margin", "5,5")).toBe(2);
});

describe("claims", () => {
  test("decide the exit code, and each gets the strongest sentence that holds", async () => {
    const { call, claims } = setUp();
    const supported = await call("gates", claims({ claim: "80% saved", against: "native", min_saving: "80%" }));
    expect(supported.exitCode).toBe(0);
    expect(supported.stdout).toContain(
      "at least 86% fewer tokens than native, and its success rate is at worst 5 points",
    );
    expect((await call("gates", claims({ claim: "80% saved", min_saving: 80 }))).exitCode).toBe(1);
    expect((await call("gates", claims({ claim: "Better", min_saving: 10, margin: 0 }))).exitCode).toBe(3);
  });

  test("may set one run against another", async () => {
    const { cwd, call, claims } = setUp();
    writeRun(join(cwd, "runs", "old"), { transcripts: false, plan: () => ({ input: 900 }) });
    const flags = claims({ claim: "Half", against: "runs/old:chisel", min_saving: 50 });
    const { passed, claims: tested } = JSON.parse((await call("gates", "runs/one", flags, "--json")).stdout);
    expect([passed, tested[0].comparisons[0].saving.supported_pct]).toEqual([true, 55]);
  });

  test("a misspelt key is named with its line", async () => {
    const { call, claims } = setUp({ tasks: 1 });
    const { exitCode, stderr } = await call("gates", claims({ claim: "A", min_savings: 80 }));
    expect([exitCode, stderr]).toEqual([
      2,
      expect.stringContaining('claims.yaml:5: unknown key "claims.0.min_savings"'),
    ]);
  });
});

test("the JUnit report is XML whatever a claim says, and fails as the command does", async () => {
  const { cwd, call, claims } = setUp();
  const flags = claims({ claim: '<b> & "q" ]]> &amp; \u001b[31m', min_saving: 99 });
  const { stdout } = await call("gates", flags, "--junit", "out/gates.xml", "--require", "mechanism");
  expect(stdout).not.toContain("\u001b");
  const read = `import json, sys, xml.etree.ElementTree as tree
print(json.dumps([[case.get("name"), case[0].tag] for case in tree.parse(sys.stdin.buffer).iter("testcase")]))`;
  const parsed = await execa("python3", ["-c", read], { input: readFileSync(join(cwd, "out", "gates.xml")) });
  expect(JSON.parse(parsed.stdout)).toEqual([
    ["mechanism_gate_passed", "system-out"],
    ['<b> & "q" ]]> &amp; \uFFFD[31m', "failure"],
  ]);
});

test.each([
  [["gates", "nowhere"], /nowhere does not exist/],
  [["aggregate", "runs"], /runs is not a run directory/],
  [["gates", "runs/one/run.json"], /not a sound aggregate file/],
  [["gates", "runs/one/ledger/native.jsonl"], /is not JSON/],
  [["verify", "runs/one/run.json"], /not a run directory/],
])("%j gets one line and exit 2", async (args, reason) => {
  const { exitCode, stderr } = await setUp({ tasks: 1 }).call(args);
  expect([exitCode, stderr.split("\n")]).toEqual([2, [expect.stringMatching(reason)]]);
});
