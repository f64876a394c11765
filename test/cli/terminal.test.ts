import { execa } from "execa";
import { expect, test } from "vitest";
import { packaged } from "../../src/config/paths.js";
import { findPython } from "../../src/sandbox/system.js";
import { BIN, hmm, scratch } from "../support/cli.js";
import { additions, coder } from "../support/coder.js";
import { startServer } from "../support/server.js";

const GATES = ["gates", packaged("reproduction", "published", "mbpp.json")];
const ESCAPE = "\u001b";

/** All that the command writes to a real pseudo-terminal. */
async function onTerminal(dir, args, env = {}) {
  const spawn = ["-c", "import pty, sys; pty.spawn(sys.argv[1:])", process.execPath, BIN, ...args];
  const own = { XDG_STATE_HOME: dir, TERM: "xterm", NO_COLOR: undefined, FORCE_COLOR: undefined, ...env };
  return (await execa(findPython().path, spawn, { cwd: dir, env: own })).stdout;
}

test("statuses are coloured on a terminal, and not in a pipe, under NO_COLOR or on a dumb terminal", async () => {
  const dir = scratch();
  expect(await onTerminal(dir, GATES)).toContain(`${ESCAPE}[31mFAIL${ESCAPE}[39m  cot_40pct_gate_passed`);
  const piped = (await hmm(dir, GATES, { NO_COLOR: undefined })).stdout;
  expect(piped).toContain("FAIL  cot_40pct_gate_passed");
  for (const env of [{ NO_COLOR: "1" }, { TERM: "dumb" }]) {
    expect((await onTerminal(dir, GATES, env)).replaceAll("\r\n", "\n").trimEnd()).toBe(piped);
  }
});

test("progress is one live line on a terminal and plain lines in a pipe, without escapes in either", async () => {
  const dir = scratch();
  const { url } = await startServer(coder);
  const run = (out) => ["run", "--bench", additions(dir, 2), "--split", "all", "--base-url", url, "--out", out];
  const live = await onTerminal(dir, run("live"), { NO_COLOR: "1" });
  expect(live).toMatch(/\r +\r6\/6 episodes/);
  const { stdout, stderr } = await hmm(dir, run("piped"));
  expect(stderr).toMatch(/^6\/6 episodes/m);
  expect(stdout).not.toContain("6/6 episodes");
  expect(stdout + stderr).not.toContain("\r");
  expect(live + stdout + stderr).not.toContain(ESCAPE);
});
