import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { writeWhole } from "../config/files.js";
import { fingerprint } from "../config/hash.js";
import { remembered } from "../config/paths.js";
import type { ArmRecord, Experiment } from "../ledger/manifest.js";

type Arms = Readonly<Record<string, ArmRecord>>;

/**
 * How many other configurations this user has run on this test split with this actor. Trying many and publishing the
 * best is tuning on test, so the verdict shows the number. Null for the other splits.
 */
export function earlierConfigurations(experiment: Experiment, arms: Arms): number | null {
  const folder = folderOf(experiment);
  if (folder === null) return null;
  const own = configurations(experiment, arms);
  return existsSync(folder) ? readdirSync(folder).filter((name) => !own.includes(name)).length : 0;
}

export function rememberConfigurations(experiment: Experiment, arms: Arms): void {
  const folder = folderOf(experiment);
  if (folder !== null) for (const name of configurations(experiment, arms)) writeWhole(join(folder, name), "");
}

function folderOf({ split, partition, data_sha256, actor }: Experiment): string | null {
  if (split !== "test" && split !== "all") return null;
  return remembered("test-runs", fingerprint([data_sha256, partition.sha256, actor.model]));
}

function configurations({ actor, host, protocol, seed }: Experiment, arms: Arms): string[] {
  return Object.values(arms).map((arm) => fingerprint([arm.fingerprint, actor, host, protocol, seed]));
}
