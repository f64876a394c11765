import { readdirSync, readFileSync } from "node:fs";
import { onTestFinished } from "vitest";
import { openSandbox } from "../../src/sandbox/sandbox.js";

export const MODES = ["bubblewrap", "none"];

export async function sandboxFor(mode, options = {}) {
  const sandbox = await openSandbox({ mode, ...options });
  onTestFinished(sandbox.close);
  return sandbox;
}

export const sh = (sandbox, command, limits) => sandbox.exec(["bash", "-c", command], { limits });

/** A duration that marks a `sleep` as this test's own. */
export const marker = () => `600.${String(Math.random()).slice(2, 12)}`;

export function isSleeping(duration) {
  return readdirSync("/proc").some((pid) => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, "utf8") === `sleep\0${duration}\0`;
    } catch {
      return false;
    }
  });
}
