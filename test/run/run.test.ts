import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { hmm, scratch } from "../support/cli.js";
import { additions, coder, ledgerOf } from "../support/coder.js";
import { startServer } from "../support/server.js";

async function setUp(script = coder, options = {}) {
  const dir = scratch();
  const server = await startServer(script, options);
  const args = ["run", "--bench", additions(dir, 6), "--split", "all", "--out", "out"];
  const start = (more = [], env = {}) => hmm(dir, [...args, ...more], { OPENAI_BASE_URL: server.url, ...env });
  const json = (file) => JSON.parse(readFileSync(join(dir, "out", file), "utf8"));
  return { dir, server, start, json, out: join(dir, "out") };
}

test("run, aggregate and gates work one after the other, an arm at a time", async () => {
  const { dir, start, json } = await setUp();
  expect((await start(["--arm", "chisel"])).exitCode).toBe(0);
  expect((await hmm(dir, ["aggregate"])).exitCode).toBe(0);
  expect(json("aggregate.json")).toMatchObject({ native_saving_pct: null, arms: { chisel: { successes: 6 } } });
  const gates = await hmm(dir, ["gates"]);
  expect([gates.exitCode, gates.stdout]).toEqual([1, expect.stringMatching(/hmm run .*--arm native/)]);

  await start(["--arm", "native", "cot-only"]);
  const verdict = JSON.parse((await hmm(dir, ["gates", "--json"])).stdout);
  expect(verdict).toMatchObject({ mechanism_gate_passed: true, benefit_claim_eligible: false });
  expect((await hmm(dir, ["verify"])).exitCode).toBe(0);
});

test("the calls and tokens of the aggregate equal the server's own books, retries included", async () => {
  const { server, start, json } = await setUp((body, call) => (call % 11 === 0 ? { status: 429 } : coder(body)));
  await start(["--repeats", "2"]);
  const sum = (key) =>
    Object.values(json("aggregate.json").arms).reduce((n, arm) => n + arm.totals[key] + arm.abandoned[key], 0);
  expect(server.books.calls).toBeGreaterThan(100);
  expect({
    calls: sum("physical_provider_attempts"),
    input: sum("input_tokens"),
    output: sum("output_tokens"),
  }).toEqual(server.books);
});

test("seeds vary by task and repeat but not by arm, and no arm always goes first", async () => {
  const { server, start, out } = await setUp();
  await start(["--repeats", "2", "--concurrency", "1"]);
  expect(new Set(server.requests.map(({ seed }) => seed)).size).toBe(12);
  const starts = ledgerOf(out)
    .filter(({ type }) => type === "start")
    .sort((a, b) => a.at.localeCompare(b.at));
  expect(new Set(starts.filter((_, index) => index % 3 === 0).map(({ arm }) => arm)).size).toBe(3);
});

test("neither the key, the address nor a path is written anywhere", async () => {
  const { dir, server, start } = await setUp(coder, { key: "sk-very-secret" });
  expect((await start([], { OPENAI_API_KEY: "sk-very-secret" })).exitCode).toBe(0);
  const files = readdirSync(join(dir, "out"), { recursive: true }).filter((file) => /\.jsonl?$/.test(file));
  const written = files.map((file) => readFileSync(join(dir, "out", file), "utf8")).join("");
  expect(files.length).toBeGreaterThan(10);
  for (const secret of ["sk-very-secret", new URL(server.url).host, dir]) expect(written).not.toContain(secret);
});

describe("a wrong call gets one line and exit 2, before a token is spent", () => {
  test.each([
    [["--limt", "3"], /unknown option '--limt'.*--limit/],
    [["--limit", "0"], /--limit/],
    [["--split", "dev"], /train, validation/],
    [["--bench", "mbp"], /mbpp/],
    [["--arm", "chisle"], /"chisle".*chisel/],
    [["--host", "emacs"], /emacs.*builtin/],
    [["--base-url", "not a url"], /not a url/],
    [["--config", "typo.yaml"], /typo\.yaml:2: unknown key "repeat"/],
    [["--config", "value.yaml"], /value\.yaml:3: "limits\.steps" is "many"/],
    [["--config", "broken.yaml"], /broken\.yaml:\d/],
    [["--config", "absent.yaml"], /absent\.yaml/],
    [["--arm", "arm.yaml"], /arm\.yaml:3: unknown key "stop\.repair"/],
    [["--arm", "base.yaml"], /base\.yaml:2: "chisle" is neither/],
    [["--arm", "variable.yaml"], /variable\.yaml:3: .*\{\{file\}\}/],
  ])("%j", async (flags, message) => {
    const { dir, server, start, out } = await setUp();
    const files = {
      typo: "seed: 1\nrepeat: 2\n",
      value: "\uFEFF# saved on Windows\r\nlimits:\r\n  steps: many\r\n",
      broken: "arms: [native\n",
      arm: "extends: chisel\nstop:\n  repair: 1\n",
      base: "name: mine\nextends: chisle\n",
      variable: "extends: native\nprompts:\n  tools: {first: {system: 'Write {{flie}}'}}\n",
    };
    for (const [name, text] of Object.entries(files)) writeFileSync(join(dir, `${name}.yaml`), text);
    const { exitCode, stderr } = await start(flags);
    expect([exitCode, stderr.split("\n")]).toEqual([2, [expect.stringMatching(message)]]);
    expect([server.books.calls, existsSync(out)]).toEqual([0, false]);
  });

  test("an address where nothing listens, after which the right settings are welcome", async () => {
    const { start } = await setUp();
    const closed = await startServer(coder);
    await closed.close();
    const { exitCode, stderr } = await start(["--base-url", closed.url, "--model", "misspelt"]);
    expect([exitCode, stderr.split("\n")]).toEqual([2, [expect.stringContaining(new URL(closed.url).host)]]);
    expect((await start()).exitCode).toBe(0);
  });
});

test("flags beat the config file, which beats the environment", async () => {
  const { dir, server, start, json } = await setUp();
  const other = await startServer(coder);
  writeFileSync(join(dir, "hmm.yaml"), `base_url: ${other.url}\nlimit: 4\narms: [chisel]\nepsilon: 2\n`);
  await start(["--config", "hmm.yaml", "--limit", "2"]);
  expect([server.books.calls, other.books.calls > 0]).toEqual([0, true]);
  expect(json("run.json").experiment).toMatchObject({ limit: 2, epsilon: 2 });
});

test("run.json counts the other configurations that were run on the test split", async () => {
  const { dir, start, json } = await setUp();
  writeFileSync(join(dir, "try.yaml"), "extends: chisel\nstop: {repairs: 7}\n");
  await start(["--arm", "try.yaml", "--out", "first"]);
  await start();
  expect(json("run.json").earlier_configurations).toBe(1);
  await start(["--arm", "direct"]);
  expect(json("run.json").earlier_configurations).toBe(1);
});

test("gates --current notices a changed arm and a changed host file", async () => {
  const { dir, start } = await setUp();
  const save = (version) => {
    writeFileSync(join(dir, "mine.yaml"), `extends: chisel\nstop: {repairs: ${version}}\n`);
    writeFileSync(join(dir, "harness.py"), `VERSION = ${version}\n`);
  };
  const verdict = async () => {
    const { stdout, stderr } = await hmm(dir, ["gates", "--current"]);
    return stdout + stderr;
  };
  save(1);
  writeFileSync(join(dir, "hmm.yaml"), "arms: [native, cot-only, chisel, mine.yaml]\nhost_files: [harness.py]\n");
  await start(["--config", "hmm.yaml"]);
  expect(await verdict()).not.toContain("has changed");
  save(2);
  expect(await verdict()).toMatch(/mine has changed since the run: stop\.repairs[\s\S]*harness\.py has changed/);
});
