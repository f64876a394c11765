import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { hmm, scratch } from "../support/cli.js";

const STORED = fileURLToPath(new URL("../../reproduction/validation", import.meta.url));

// These directories are in format 1, which every later version has to open. Never write them again to pass this.
test.each(readdirSync(STORED))("the stored run %s passes the audit, and gives its stored figures", async (name) => {
  const dir = scratch();
  cpSync(join(STORED, name), dir, { recursive: true });
  const stored = JSON.parse(readFileSync(join(dir, "aggregate.json"), "utf8"));
  expect((await hmm(dir, ["verify", "."])).exitCode).toBe(0);
  expect(JSON.parse((await hmm(dir, ["aggregate", ".", "--json"])).stdout)).toMatchObject(stored);
  expect(stored).toMatchObject({ complete: true, scripted: false, mechanism_gate_passed: true });
});
