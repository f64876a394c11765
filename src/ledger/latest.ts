import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { UsageError } from "../config/errors.js";
import { readText, writeWhole } from "../config/files.js";
import { sha256 } from "../config/hash.js";
import { remembered } from "../config/paths.js";
import { hasManifest } from "./manifest.js";

/** Notes that `dir` is the latest run started from the working directory, wherever `--out` put it. */
export function markLatest(dir: string): void {
  writeWhole(pointer(), dir);
}

/** The run last started from the working directory or, failing that, the newest under runs/. */
export function latestRun(): string {
  const marked = existsSync(pointer()) ? readText(pointer()) : null;
  if (marked !== null && hasManifest(marked)) return marked;
  const runs = existsSync("runs") ? readdirSync("runs").map((name) => join("runs", name)) : [];
  const changed = (dir: string): number => statSync(join(dir, "run.json")).mtimeMs;
  const [newest] = runs.filter(hasManifest).sort((a, b) => changed(b) - changed(a));
  if (newest) return newest;
  throw new UsageError("no run was found here: name a run directory, or make one with `hmm run --bench NAME`");
}

function pointer(): string {
  return remembered("latest", sha256(process.cwd()));
}
