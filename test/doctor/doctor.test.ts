import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { BIN, hmm, scratch } from "../support/cli.js";
import { additions, coder } from "../support/coder.js";
import { startServer } from "../support/server.js";

const isEpisode = (body) => /task \d|passed its check/.test(JSON.stringify(body.messages));

async function probe(act) {
  const dir = scratch();
  const server = await startServer((body) => (isEpisode(body) ? act(body) : "Yes."));
  const result = await hmm(dir, ["doctor", "--probe", "--bench", additions(dir, 30), "--base-url", server.url]);
  return { ...result, dir, server };
}

test("the probe reports how the actor behaves, and projects the full run from five train tasks", async () => {
  const { exitCode, stdout, dir, server } = await probe(coder);
  expect(exitCode).toBe(0);
  for (const name of ["sandbox", "calls tools", "writes graphs", "reports usage", "gets cut off"]) {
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
