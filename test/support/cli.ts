import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { execa } from "execa";
import { onTestFinished } from "vitest";

export const BIN = fileURLToPath(new URL("../../bin/hmm.js", import.meta.url));

/** A folder that is removed when the test ends. */
export function scratch() {
  const dir = mkdtempSync(join(tmpdir(), "hmm-test-"));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  return dir;
}

/** Starts the built command in `cwd`, with state of its own and none of the user's endpoint settings. */
export function hmm(cwd, args, env = {}) {
  return execa(process.execPath, [BIN, ...args], {
    cwd,
    reject: false,
    env: { XDG_STATE_HOME: join(cwd, ".state"), OPENAI_BASE_URL: undefined, OPENAI_API_KEY: undefined, ...env },
  });
}
