import { fingerprint } from "../../config/hash.js";
import { type Experiment, type Manifest, SPLITS, tasksOf } from "../../ledger/manifest.js";

/** What is wrong with run.json in itself. That it has not changed since the run is the hash chain's to show. */
export function auditManifest({ experiment, arms }: Manifest): string | null {
  const altered = Object.entries(arms).find(([, arm]) => fingerprint(arm.settings) !== arm.fingerprint);
  if (altered) return `the settings of ${altered[0]} do not match their fingerprint`;
  // Traffic through a proxy has no tasks, and so no partition to check.
  return experiment.tasks.length === 0 ? null : (auditPartition(experiment) ?? auditTasks(experiment));
}

function auditPartition({ partition }: Experiment): string | null {
  const { sha256, ...content } = partition;
  if (fingerprint(content) !== sha256) return "the partition does not match its hash";
  const seen = new Set<string>();
  const homes = new Map<string, string>();
  for (const split of SPLITS.filter((name) => name !== "all")) {
    for (const task of partition[split]) {
      const family = partition.families[task] ?? task;
      const home = homes.get(family) ?? split;
      if (seen.has(task)) return `the partition lists ${task} twice`;
      if (home !== split) return `the partition cuts the family ${family} between ${home} and ${split}`;
      seen.add(task);
      homes.set(family, split);
    }
  }
  return null;
}

function auditTasks({ partition, split, limit, tasks }: Experiment): string | null {
  const listed = tasksOf(partition, split);
  const drawn = new Set(split === "all" ? listed : listed.slice(0, tasks.length));
  const stray = tasks.find((task) => !drawn.delete(task));
  if (stray) return `${stray} is listed twice, or is not among the tasks that the ${split} split gives`;
  const expected = Math.min(limit ?? Infinity, listed.length);
  return tasks.length === expected ? null : `it lists ${tasks.length} tasks, and the ${split} split gives ${expected}`;
}
