import { isAbsolute, join, relative } from "node:path";
import { describeActor, loadProfile, type Profile } from "../actor/profile.js";
import { requireSight } from "../actor/sight.js";
import { checkFrozenFor } from "../arms/freeze.js";
import { type LoadedArm, loadArm } from "../arms/load.js";
import { DEFAULT_LIMITS, type Limits } from "../bench/limits.js";
import { loadBenchmark } from "../bench/load.js";
import type { Benchmark } from "../bench/types.js";
import { UsageError } from "../config/errors.js";
import { merge } from "../config/objects.js";
import { shuffled } from "../config/seeded.js";
import { loadHost } from "../hosts/load.js";
import type { Host } from "../hosts/types.js";
import { type Experiment, hasManifest, observesScreenshots, readManifest, tasksOf } from "../ledger/manifest.js";
import type { Shard } from "../ledger/shards.js";
import type { Plan } from "./directory.js";
import { earlierConfigurations } from "./history.js";
import type { RunSettings } from "./settings.js";
import { hashHostFiles } from "./stale.js";

export interface Prepared {
  readonly settings: RunSettings;
  readonly dir: string;
  readonly arms: readonly LoadedArm[];
  readonly benchmark: Benchmark;
  readonly host: Host;
  readonly limits: Limits;
  readonly profile: Profile;
  readonly plan: Plan;
  readonly shard?: Shard;
}

interface Given {
  /** In place of the one that the settings name. */
  readonly profile?: Profile;
  readonly shard?: Shard;
  /** Workers make the calls, each to a server of its own. */
  readonly queued?: boolean;
}

/** Reads and checks all that a run depends on. It spends no token and writes no run directory. */
export async function prepare(settings: RunSettings, given: Given = {}): Promise<Prepared> {
  const { split, limit = null, repeats, seed, epsilon, sandbox } = settings;
  const { shard } = given;
  const host = await loadHost(settings.host);
  const arms = await loadArms(settings.arms);
  const benchmark = await loadBenchmark(settings.bench, {
    publicTests: settings.public_tests,
    partition: settings.partition,
    observe: settings.observe,
    browser: settings.browser,
  });
  const listed = tasksOf(benchmark.partition, split);
  if (listed.length === 0) throw new UsageError(`the ${split} split of ${benchmark.name} is empty: try --split all`);
  const profile = given.profile ?? (await loadProfile({ ...settings, baseUrl: settings.base_url }));
  benchmark.admit?.(profile);
  if (observesScreenshots(benchmark.protocol)) await requireSight(profile, { askServer: !given.queued });
  const limits = merge({ ...DEFAULT_LIMITS, ...benchmark.limits }, settings.limits) as Limits;
  const experiment: Experiment = {
    benchmark: benchmark.name,
    data_sha256: benchmark.dataSha256,
    protocol: benchmark.protocol,
    split,
    limit: limit !== null && limit < listed.length ? limit : null,
    repeats,
    seed,
    epsilon,
    actor: describeActor(profile),
    host: { ...host.record, limits, files: await hashHostFiles(settings.host_files) },
    sandbox,
    partition: benchmark.partition,
    // Each split is in a seeded order already; `all` needs one, or a limit would take from train alone.
    tasks: (split === "all" ? shuffled(listed, "all") : listed).slice(0, limit ?? undefined),
  };
  for (const { name, record } of arms) if (record.development) checkFrozenFor(name, record.development, experiment);
  const records = Object.fromEntries(arms.map(({ name, record }) => [name, record]));
  const part = shard ? `-shard-${shard.index}-of-${shard.count}` : "";
  const dir = settings.out ?? join("runs", `${benchmark.name}-${split}${part}`);
  // The arms that the directory already holds are reported with these, so they are no hidden tries.
  const beside = hasManifest(dir) ? readManifest(dir).arms : {};
  const earlier = earlierConfigurations(experiment, { ...beside, ...records });
  const plan = {
    experiment,
    arms: records,
    flags: flagsOf(settings),
    prices: profile.prices,
    earlier_configurations: earlier,
  };
  return { settings, dir, arms, benchmark, host, limits, profile, plan, shard };
}

async function loadArms(references: readonly string[]): Promise<LoadedArm[]> {
  const arms: LoadedArm[] = [];
  for (const reference of new Set(references)) {
    const arm = await loadArm(reference);
    const twin = arms.find(({ name }) => name === arm.name);
    if (twin) throw new UsageError(`${twin.record.source} and ${reference} are both named ${arm.name}: rename one`);
    arms.push(arm);
  }
  return arms;
}

function flagsOf({ bench, actor, model, dialect, host, observe, public_tests, config }: RunSettings): string[] {
  const named = {
    bench,
    actor,
    model,
    dialect,
    host: host === "builtin" ? undefined : host,
    observe,
    public_tests,
    config,
  };
  return Object.entries(named).flatMap(([key, value]) =>
    value === undefined || (key === "model" && isAbsolute(value))
      ? []
      : [`--${key.replace("_", "-")}`, isAbsolute(value) ? `./${relative(".", value)}` : value],
  );
}
