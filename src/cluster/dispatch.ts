import { parseShard } from "../ledger/shards.js";
import { type Prepared, prepare } from "../run/prepare.js";
import { runHere } from "../run/run.js";
import type { RunControls, RunResult } from "../run/session.js";
import { type RunOptions, readSettings } from "../run/settings.js";
import { parseQueue, type QueueAddress } from "./address.js";

/** Stands for the addresses that workers have of their own. Nothing is ever sent to it. */
const WORKERS_OWN = "http://workers.invalid";

/** `hmm run`: the whole or a shard, here or through a queue. Only a queue loads the Redis client. */
export async function dispatch(options: RunOptions, controls: RunControls): Promise<RunResult> {
  const { prepared, queue } = await arrange(options);
  if (!queue) return runHere(prepared, controls);
  return (await import("./coordinator.js")).coordinate(prepared, queue, controls);
}

/** What is to run, and where. */
export async function arrange(options: RunOptions): Promise<{ prepared: Prepared; queue?: QueueAddress }> {
  const settings = readSettings(options);
  const shard = settings.shard === undefined ? undefined : parseShard(settings.shard);
  const queue = settings.queue === undefined ? undefined : parseQueue(settings.queue);
  const base_url = settings.base_url ?? (queue && settings.model ? WORKERS_OWN : undefined);
  return { prepared: await prepare({ ...settings, base_url }, { shard, queued: queue !== undefined }), queue };
}
