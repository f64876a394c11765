import { existsSync } from "node:fs";
import { join } from "node:path";
import { DATASETS, readDataset } from "../../src/bench/data.js";

/** Skips the test, saying why. In CI, where everything is meant to be there, it fails instead. */
export function unavailable(context, reason) {
  if (process.env.CI === "true") throw new Error(reason);
  context.skip(reason);
}

const attempts = new Map();

/** Makes sure of a public dataset, from HMM_DATA_DIR, the cache or a download. `context` is the test's argument. */
export async function needDataset(context, name) {
  if (!attempts.has(name)) attempts.set(name, readDataset(DATASETS[name]));
  await attempts.get(name).catch((error) => unavailable(context, error.message));
}

/** The path of someone else's file, which an environment variable names, or names the folder of. */
export function needFile(context, variable, name = "") {
  const path = process.env[variable] && join(process.env[variable], name);
  if (!path || !existsSync(path)) unavailable(context, `${variable} does not lead to ${name || "a file"}`);
  return path;
}
