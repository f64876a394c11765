import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { execa } from "execa";
import { describe, expect, test } from "vitest";
import { fill } from "../../src/config/template.js";
import { readHost } from "../../src/hosts/file.js";
import { findProgram } from "../../src/hosts/program.js";
import { calling, proxied } from "../proxy/support.js";
import { scratch } from "../support/cli.js";
import { coder, runHost } from "./support.js";

/** `scripts/test` installs the first two. The others are slow, and run when HMM_TEST_HOSTS names them. */
const HOSTS = process.env.HMM_TEST_HOSTS?.split(",") ?? ["pi", "codex"];

describe.each(HOSTS)("the real %s", (host) => {
  test("solves and repairs under all three arms, and the ledger equals the server's books", async () => {
    const { halt, arms, server, events } = await runHost(host, coder, {
      tasks: 2,
      arms: ["native", "cot-only", "chisel"],
    });
    expect(halt).toBeNull();
    const all = [arms.native, arms["cot-only"], arms.chisel];
    expect(
      all.map((arm) => [arm.successes, arm.totals.physical_provider_attempts, arm.certified_substitutions]),
    ).toEqual([
      [2, 8, 0],
      [2, 8, 0],
      [2, 3, 5],
    ]);
    const tokens = all.map(({ totals }) => totals.total_tokens);
    expect(tokens[0] + tokens[1] + tokens[2]).toBe(server.books.input + server.books.output);
    expect(tokens).toEqual(tokens.toSorted((a, b) => b - a));
    const repaired = events("receipt", "chisel").filter(({ task }) => task.endsWith("add-1"));
    expect(repaired.map(({ effect, exit }) => `${effect} ${exit}`)).toEqual([
      "write 0",
      "check 1",
      "write 0",
      "check 0",
    ]);
    expect(new Set(events("end").map(({ outcome }) => outcome))).toEqual(new Set(["done"]));
  }, 600_000);

  test("works through hmm proxy, which knows it unasked", async () => {
    const file = readHost(host);
    const shell = ({ name, command, also }, line) => ({ tool: name, args: { [command]: line, ...also } });
    const plan = [
      { ...shell(file.tools.shell, "echo two"), if: { equals: "one" } },
      { tool: "done", args: { message: "Finished." } },
    ];
    const script = () => ({
      ...calling(shell(file.tools.shell, "echo one"), plan),
      reasoning: "Hm",
      content: "Looking.",
    });
    const { url, key, notes, settle } = await proxied(script, { arm: "chisel", model: "actor" });
    const [home, program] = [scratch(), findProgram(file)];
    const values = { url, key, task: "Count", program: program.file };
    for (const [name, text] of Object.entries(file.files)) {
      mkdirSync(dirname(join(home, name)), { recursive: true });
      writeFileSync(join(home, name), fill(text, values));
    }
    const [command, ...args] = file.command.map((word) => fill(word, values));
    const PATH = [...program.path, "/usr/bin", "/bin"].join(":");
    const env = { ...file.env, PATH, HOME: home, OPENAI_BASE_URL: url, OPENAI_API_KEY: key };
    const { stdout } = await execa(command, args, { cwd: scratch(), env, extendEnv: false, stdin: "ignore" });
    expect([stdout.trim(), notes]).toEqual([expect.stringMatching(/Finished\.$/), [`The host is ${host}.`]]);
    expect(await settle()).toMatchObject({ certified_substitutions: 2, totals: { physical_provider_attempts: 1 } });
  }, 600_000);

  test("has its receipts read, never a failure as a success, and stops at the step limit", async () => {
    const { name, command, also } = readHost(host).tools.shell;
    const lines = ["echo hi", "echo no >&2; exit 3", "kill -9 $$", "seq 100000; exit 2"];
    const actions = [
      ...lines.map((line) => ({ tool: name, args: { [command]: line, ...also } })),
      { tool: name, args: {} },
      { tool: "nothing", args: {} },
    ];
    const { events } = await runHost(host, (_, call) => calling(actions[call - 1]), {
      limits: { steps: actions.length },
    });
    const failure = expect.toSatisfy((exit) => exit !== 0);
    expect(events("receipt")).toMatchObject([
      { exit: 0, partial: false },
      { exit: 3 },
      { exit: failure },
      { exit: 2, partial: true },
      { exit: null },
      { exit: null },
    ]);
    expect(events("end")).toMatchObject([{ outcome: "step_limit" }]);
  }, 600_000);
});
