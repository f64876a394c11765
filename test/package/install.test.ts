import { mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { packaged } from "../../src/config/paths.js";
import { additions, coder } from "../support/coder.js";
import { startServer } from "../support/server.js";
import { cloneInto, npm, projectWith } from "./support.js";

const SLOW = 900_000;
const root = mkdtempSync(join(tmpdir(), "hmm-package-"));
const clone = join(root, "clone");
const projects = {};
afterAll(() => rmSync(root, { recursive: true, force: true }), SLOW);

beforeAll(async () => {
  await cloneInto(clone);
  symlinkSync(packaged("node_modules"), join(clone, "node_modules"));
  const { stdout } = await npm(clone, "pack", "--silent", "--pack-destination", root);
  rmSync(join(clone, "node_modules"));
  [projects.tarball, projects.git] = await Promise.all([
    projectWith(join(root, stdout.split("\n").at(-1)), join(root, "it's packed")),
    projectWith(`git+file://${clone}`, join(root, "cloned")),
  ]);
  rmSync(clone, { recursive: true });
}, SLOW);

describe.each(["tarball", "git"])("installed from its %s", (way) => {
  test("it takes under 100 MB", async () => {
    const { stdout } = await projects[way].run("du", ["-sk", "node_modules"]);
    expect(Number.parseInt(stdout, 10) * 1024).toBeLessThan(100e6);
  });

  test("it runs, aggregates, judges and reports", async () => {
    const { dir, hmm } = projects[way];
    const { url, books } = await startServer(coder);
    const ran = await hmm("run", "--bench", additions(dir, 3), "--split", "all", "--base-url", url);
    expect(ran.exitCode, ran.stderr).toBe(0);
    const arms = Object.values(JSON.parse((await hmm("aggregate", "--json")).stdout).arms);
    expect(arms.map(({ successes }) => successes)).toEqual([3, 3, 3]);
    expect(arms.reduce((sum, { totals }) => sum + totals.total_tokens, 0)).toBe(books.input + books.output);
    const gates = await hmm("gates", "--json");
    expect(gates.exitCode).toBe(1);
    expect(JSON.parse(gates.stdout)).toMatchObject({ mechanism_gate_passed: true, evidence_gate_passed: false });
    const reported = await hmm("report", "--out", "report.html");
    expect(reported.exitCode, reported.stderr).toBe(0);
    expect(readFileSync(join(dir, "report.html"), "utf8")).toContain("add-2");
  });
});

test("the package has every file that is read at run time, and each import is a dependency", async () => {
  const { dir, run } = projects.tarball;
  const installed = join(dir, "node_modules", "hmm");
  const { stdout } = await execa("git", ["ls-files", "src", "configs", "datasets"], { cwd: packaged() });
  const shipped = readdirSync(installed, { recursive: true });
  const needed = stdout.split("\n").filter((file) => !/\.ts$|tsconfig\.json$/.test(file));
  expect(needed.filter((file) => !shipped.includes(file))).toEqual([]);
  const modules = shipped.filter((file) => /^dist\/(?!cli\/main|report\/page|actor\/embedded).*\.js$/.test(file));
  const program = "for (const file of process.argv.slice(1)) await import(file);";
  const paths = modules.map((file) => join(installed, file));
  expect(await run("node", ["--input-type=module", "-e", program, ...paths])).toMatchObject({
    exitCode: 0,
    stderr: "",
  });
  expect(createRequire(join(dir, "x.js"))("hmm/schemas/run.json").properties).toHaveProperty("bench");
});

test("the examples of docs/api.md pass a strict type check against the package, and run", async () => {
  const { dir, run } = projects.tarball;
  const examples = [...readFileSync(packaged("docs", "api.md"), "utf8").matchAll(/```ts\n(\/\/ (\S+)\n.*?)```/gs)];
  const wrong = `import { gates, run } from "hmm";
    // @ts-expect-error
    await run({ split: "exam" });
    // @ts-expect-error
    (await gates("x")).no_such_gate;`;
  const files = [...examples.map(([, code, name]) => [name, code]), ["wrong.mts", wrong]];
  for (const [name, code] of files) writeFileSync(join(dir, name), code);
  const types = ["--typeRoots", packaged("node_modules", "@types"), "--types", "node"];
  const flags = ["--strict", "--module", "nodenext", "--target", "es2023", ...types];
  const checked = await run(packaged("node_modules", ".bin", "tsc"), [...flags, ...files.map(([name]) => name)]);
  expect(checked).toMatchObject({ exitCode: 0, stdout: "" });

  // This scripted actor is right only when it is told to be exact.
  const { url } = await startServer(({ messages }) => {
    if (messages.some(({ role }) => role === "tool")) return "Done.";
    const asked = JSON.stringify(messages);
    const value = asked.includes("Be exact.") ? 2 * /Submit (\d+)/.exec(asked)[1] : -1;
    return { calls: [{ name: "submit", args: { value } }] };
  });
  const result = await run("node", ["experiment.mjs"], { OPENAI_BASE_URL: url, NO_COLOR: "1", FORCE_COLOR: undefined });
  expect(result).toMatchObject({ stdout: "0 6\nrefuted false", stderr: "" });
});

test("the embedded actor names a command that brings what it lacks", async () => {
  const { dir, hmm, run } = projects.tarball;
  writeFileSync(join(dir, "empty.gguf"), "");
  const tryEmbedded = () => hmm("run", "--bench", "starter", "--actor", "./empty.gguf", "--out", "embedded");
  const refused = await tryEmbedded();
  expect(refused).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(/^error: .*needs node-llama-cpp.*$/) });
  const [, command] = /`(npm .*?)`/.exec(refused.stderr);
  // A dry run, since the command unpacks 700 MB.
  const planned = await run("sh", ["-c", `cd / && ${command} --dry-run --prefer-offline`]);
  const wanted = Object.keys(createRequire(join(dir, "x.js"))("hmm/package.json").optionalDependencies);
  expect(wanted).toContain("node-llama-cpp");
  expect(planned.stdout.match(/(?<=^add )\S+/gm)).toEqual(expect.arrayContaining(wanted));
  expect(planned.stdout).not.toMatch(/^(remove|add hmm) /m);
});
