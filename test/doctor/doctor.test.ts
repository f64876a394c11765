import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { execa } from "execa";
import { expect, test } from "vitest";
import { BIN, hmm, scratch } from "../support/cli.js";
import { additions, coder } from "../support/coder.js";
import { startServer } from "../support/server.js";

const isEpisode = (body) => /task \d|passed its check/.test(JSON.stringify(body.messages));

async function probe(act, { config = "{}", env } = {}) {
  const dir = scratch();
  writeFileSync(join(dir, "run.yaml"), config);
  const server = await startServer((body) => (isEpisode(body) ? act(body, child) : "Yes."));
  const setup = ["--bench", additions(dir, 30), "--base-url", server.url, "--config", "run.yaml"];
  const child = hmm(dir, ["doctor", "--probe", ...setup], env);
  return { ...(await child), dir, server };
}

test("the probe reports how the actor behaves, and projects the full run from five train tasks", async () => {
  const { exitCode, stdout, stderr, dir, server } = await probe(coder);
  expect([exitCode, stderr]).toEqual([0, expect.stringContaining("15/15 episodes")]);
  for (const name of ["sandbox", "calls tools", "writes graphs", "reports usage", "gets cut off", "ends in time"]) {
    expect(stdout).toMatch(new RegExp(`^ok +${name}`, "m"));
  }
  expect(stdout).toMatch(/thinks +0 of/);
  const [took, projected] = /5 train tasks took ([\d,]+) tokens, so 18 test tasks .* about ([\d,]+) and/
    .exec(stdout)
    .slice(1)
    .map((digits) => Number(digits.replaceAll(",", "")));
  expect(projected).toBe(Math.round((took * 18) / 5));
  expect(took).toBeLessThan(server.books.input + server.books.output);
  expect(existsSync(join(dir, "runs"))).toBe(false);
});

test("it fails an actor that only talks, thinks on and on, and reports no usage", async () => {
  const { exitCode, stdout } = await probe(() => ({ content: "Well", reasoning: "Hm", finish: "length", usage: null }));
  expect(exitCode).toBe(1);
  expect(stdout).toMatch(/^fail +calls tools.*\n +fix: .*--dialect/m);
  expect(stdout).toMatch(
    /^warn +writes graphs[\s\S]*^fail +reports usage +0 of 15[\s\S]*thinks +15 of 15[\s\S]*^warn +gets cut off/m,
  );
});

test("it warns of an actor that is too slow for the time limit", async () => {
  const slow = (body) => sleep(1100, coder(body));
  const { stdout } = await probe(slow, { config: "{limits: {seconds: 1}, concurrency: 15}" });
  expect(stdout).toMatch(/^warn +ends in time +\d of 15 episodes\n +fix: raise limits.seconds/m);
});

test("an interrupted probe fails, and leaves no files", async () => {
  const TMPDIR = scratch();
  const interrupting = (body, child) => {
    if (!child.killed) child.kill("SIGINT");
    return sleep(100, coder(body));
  };
  const { exitCode, stdout } = await probe(interrupting, { env: { TMPDIR } });
  expect([exitCode, stdout]).toEqual([1, expect.stringMatching(/^fail +probe +interrupted/m)]);
  expect(readdirSync(TMPDIR)).toEqual([]);
});

test("it refuses a blind actor for screenshots as a run would, but not for text", async () => {
  const doctor = (...more) => hmm(scratch(), ["doctor", "--bench", "miniwob", "--actor", "smol", ...more]);
  expect((await doctor()).stdout).toMatch(/^fail +actor .*--observe text/m);
  expect((await doctor("--observe", "text")).stdout).toMatch(/^ok +actor/m);
});

test("one broken part does not hide the others, and no probe is run on it", async () => {
  const { exitCode, stdout } = await hmm(scratch(), [
    "doctor",
    "--probe",
    "--bench",
    "starter",
    "--base-url",
    "nowhere",
  ]);
  expect(exitCode).toBe(1);
  expect(stdout).toMatch(/^ok +python[\s\S]*^fail +actor .*nowhere[\s\S]*^warn +probe +not run/m);
});

test("it opens a page of a browser benchmark, and names a host that is not there", async () => {
  const dir = scratch();
  writeFileSync(join(dir, "absent.yaml"), "extends: pi\nprogram: no-such-agent\n");
  const { stdout } = await hmm(dir, ["doctor", "--bench", "miniwob", "--host", "absent.yaml", "--base-url", "nowhere"]);
  expect(stdout).toMatch(/^ok +miniwob .* opens$[\s\S]*^fail +host .*npm/m);
});

test("a root that is the only user of its namespace, as in a rootless container, can run model code", async () => {
  const args = [
    "-r",
    process.execPath,
    BIN,
    "doctor",
    "--bench",
    additions(scratch()),
    "--sandbox",
    "none",
    "--base-url",
    "nowhere",
  ];
  expect((await execa("unshare", args, { reject: false })).stdout).toMatch(/^ok +tests +every reference passes \(1\)/m);
});
