import { randomUUID } from "node:crypto";
import { hostname } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import type { Redis } from "ioredis";
import { parseAddress } from "../actor/endpoint/address.js";
import { loadProfile } from "../actor/profile.js";
import type { Halt } from "../actor/types.js";
import { loadArm } from "../arms/load.js";
import { loadBenchmark } from "../bench/load.js";
import { UsageError } from "../config/errors.js";
import { loadHost } from "../hosts/load.js";
import type { Interrupts } from "../run/halt.js";
import { type RunOptions, readSettings } from "../run/settings.js";
import { parseQueue } from "./address.js";
import { post } from "./line.js";
import { accept, type Own } from "./offer.js";
import { keysOf, RUNS } from "./protocol.js";
import { connect, reasonOf } from "./redis.js";
import { type Shift, serve } from "./serve.js";

export interface WorkerControls {
  /** Ends the worker once it has had no run to serve for so many seconds. */
  readonly idle?: number;
  listen(): Interrupts;
  onNote(text: string): void;
  onProgress(tally: Tally): void;
}

export interface Tally {
  episodes: number;
  tokens: number;
  refused: number;
}

type Station = Omit<Shift, "run" | "worker" | "concurrency"> & Pick<WorkerControls, "onNote"> & { readonly own: Own };

const LOOK_MS = 250;

/** Serves the runs on a queue, one at a time and the oldest first. A halt is the fault that made it stop. */
export async function work(options: RunOptions, controls: WorkerControls): Promise<Tally & { halt: Halt | null }> {
  const { idle = Infinity, onNote, onProgress } = controls;
  const own = await readOwn(options);
  if (own.settings.queue === undefined) throw new UsageError("no queue was named: add --queue redis://HOST:6379");
  const address = parseQueue(own.settings.queue);
  const client = await connect(address);
  const clients = [client];
  try {
    const listener = await connect(address);
    clients.push(listener);
    const tally = { episodes: 0, tokens: 0, refused: 0 };
    const add = (field: keyof Tally, by: number): void => {
      tally[field] += by;
      onProgress(tally);
    };
    const { drain, abort } = controls.listen();
    const counters = { onUsage: (tokens: number) => add("tokens", tokens), onEnd: () => add("episodes", 1) };
    const station = { own, address, wires: { client, listener }, drain, abort, onNote, ...counters };
    const nextOffer = lookout(client, (text) => onNote(`The queue at ${address.shown} ${text}`));
    const refused = new Set<string>();
    onNote(`Waiting for a run on ${address.shown}`);
    for (let busy = performance.now(); !drain?.aborted && !abort?.aborted; await sleep(LOOK_MS)) {
      const found = await nextOffer(refused);
      if (!found && performance.now() - busy > idle * 1000) break;
      if (!found) continue;
      const result = await takeOn(found, station);
      if (result === "refused") tally.refused = refused.add(found.text).size;
      else if (result) return { ...tally, halt: result };
      else busy = performance.now();
    }
    return { ...tally, halt: null };
  } finally {
    for (const each of clients) each.disconnect();
  }
}

/** A slip in the worker's own flags is told at once, and not when the first run comes. */
async function readOwn(options: RunOptions): Promise<Own> {
  const settings = readSettings(options, { bench: "" });
  const { bench, host, actor, model, base_url: baseUrl } = settings;
  if (baseUrl !== undefined) parseAddress(baseUrl);
  if (actor !== undefined) await loadProfile({ actor, baseUrl, model });
  if (bench) await loadBenchmark(bench);
  await loadHost(host);
  const arms = new Map<string, string>();
  for (const reference of settings.arms) arms.set((await loadArm(reference)).name, reference);
  return { settings, arms };
}

/** Gives a function that finds the oldest run on offer. It says once when Redis is lost, and once when it is back. */
function lookout(client: Redis, say: (text: string) => void) {
  let lost = false;
  return async (refused: ReadonlySet<string>): Promise<{ run: string; text: string } | null> => {
    try {
      const runs = await client.zrange(RUNS, "0", "-1");
      if (lost) say("is back.");
      lost = false;
      for (const run of runs) {
        const text = await client.get(keysOf(run).offer);
        if (text !== null && !refused.has(text)) return { run, text };
      }
    } catch (error) {
      if (!lost) say(`fails (${reasonOf(error)}). Waiting for it.`);
      lost = true;
    }
    return null;
  };
}

async function takeOn({ run, text }: { run: string; text: string }, at: Station): Promise<Halt | "refused" | null> {
  // A new name for each stint, so that nothing of an earlier one is taken for this one's.
  const worker = `${hostname()}-${process.pid}-${randomUUID().slice(0, 4)}`;
  try {
    const { offer, prepared } = await accept(text, at.own);
    const { benchmark, split } = prepared.plan.experiment;
    const concurrency = at.own.settings.concurrency ?? offer.concurrency;
    at.onNote(`Serving run ${run} (${benchmark}, ${split} split) as ${worker}, ${concurrency} at a time`);
    const halt = await serve(prepared, { ...at, run, worker, concurrency });
    if (!halt) at.onNote(`Left run ${run}`);
    return halt;
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    at.onNote(`Refusing run ${run}: ${error.message}`);
    await post(at.wires.client, { run, worker }, { type: "refuse", reason: error.message });
    return "refused";
  }
}
