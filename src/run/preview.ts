import { MIN_TASKS } from "../evidence/gates/ledger.js";
import { counted, whole } from "../evidence/numbers.js";
import { FEW_CLUSTERS } from "../evidence/statistics/success.js";
import { armOfChain, episodeKey } from "../ledger/chain.js";
import { type Experiment, hasManifest, readManifest, tasksOf } from "../ledger/manifest.js";
import { chainsOf } from "../ledger/reader.js";
import { paragraphs, table } from "../terminal/table.js";
import { readBooks } from "./books.js";
import { outdatedChains } from "./directory.js";
import { type Slot, slotsOf } from "./pending.js";
import type { Prepared } from "./prepare.js";

const SHOWN_TASKS = 5;

/** What `hmm run` would do, here or through `queue`. It refuses the settings that a run would, and writes nothing. */
export async function preview(prepared: Prepared, queue?: string): Promise<string> {
  const { dir, plan, arms, profile, settings, limits, shard } = prepared;
  const { experiment } = plan;
  const { benchmark, split, tasks, partition, repeats, actor, host } = experiment;
  const slots = slotsOf(experiment, shard);
  const total = slots.length * arms.length;
  const settled = await settledIn(prepared, slots);
  const own = [...new Set(slots.map(({ task }) => task))];
  const { source } = profile;
  const place = queue ? "reached by each worker" : source.kind === "endpoint" ? `at ${source.shown}` : "embedded";
  const atOnce = `${settings.concurrency ?? profile.concurrency} at a time`;
  const rows = [
    [
      "benchmark",
      `${benchmark}, ${split} split, ${tasks.length} of its ${counted(tasksOf(partition, split).length, "task")}`,
    ],
    shard && ["shard", `${shard.index} of ${shard.count}, with ${counted(own.length, "task")}`],
    own.length > 0 && ["tasks", own.slice(0, SHOWN_TASKS).join(", ") + (own.length > SHOWN_TASKS ? ", ..." : "")],
    ["arms", arms.map(({ name }) => name).join(", ") + (repeats > 1 ? `, with ${repeats} repeats` : "")],
    ["actor", `${actor.model} ${place}, ${actor.dialect} dialect, up to ${whole(profile.max_tokens)} tokens a reply`],
    ["host", `${host.name}, up to ${counted(limits.steps, "step")} an episode, sandbox ${settings.sandbox}`],
    ["episodes", `${whole(total - settled)} to run${settled > 0 ? `, ${whole(settled)} already settled` : ""}`],
    ["where", queue ? `on the workers of ${queue}, ${atOnce} each` : `on this machine, ${atOnce}`],
    settings.budget !== undefined && ["budget", counted(settings.budget, "token")],
    ["directory", dir],
  ];
  const obstacles = obstaclesOf(experiment).map((line) => `  ${line}`);
  return paragraphs(
    table(
      rows.filter((row) => !!row),
      2,
    ),
    obstacles.length > 0 ? ["Whatever its results, this run cannot pass `hmm gates`:", ...obstacles].join("\n") : "",
    "Nothing was run or written.",
  );
}

async function settledIn({ dir, plan, shard }: Prepared, slots: readonly Slot[]): Promise<number> {
  const stored = hasManifest(dir) ? readManifest(dir) : null;
  const outdated = await outdatedChains(dir, stored, { plan, shard });
  if (!stored) return 0;
  const wanted = new Set(slots.map(episodeKey));
  let settled = 0;
  for (const chain of chainsOf(dir).filter((name) => plan.arms[armOfChain(name)] && !outdated.includes(name))) {
    const { episodes } = await readBooks(dir, stored, chain);
    settled += [...episodes].filter(([key, episode]) => episode.settled && wanted.has(key)).length;
  }
  return settled;
}

/** What the evidence and statistics gates will refuse, as far as that is known before the first call. */
function obstaclesOf({ split, tasks, partition, actor }: Experiment): string[] {
  const size = tasksOf(partition, split).length;
  const families = new Set(tasks.map((task) => partition.families[task] ?? task)).size;
  const kin = families < tasks.length ? ` in ${counted(families, "family", "families")}` : "";
  const obstacles = [
    (tasks.length < MIN_TASKS || families < FEW_CLUSTERS) &&
      `Too few tasks for a verdict: ${counted(tasks.length, "task")}${kin}. The evidence gate needs ${MIN_TASKS} ` +
        `tasks and the statistics gate ${FEW_CLUSTERS} families; repeats do not count.`,
    tasks.length < size && `A claim needs all ${counted(size, "task")} of the split, without --limit.`,
    split !== "test" && split !== "all" && `This is the ${split} split, and a claim needs --split test.`,
    actor.scripted && "The actor is declared scripted, and a claim needs a real model.",
  ];
  return obstacles.filter((line) => line !== false);
}
