import { openActor } from "../actor/open.js";
import type { Actor, Answered, Halt, OpenActor } from "../actor/types.js";
import type { LoadedArm } from "../arms/load.js";
import type { StartedHost } from "../hosts/types.js";
import type { Shard } from "../ledger/shards.js";
import type { Journal } from "../ledger/writer.js";
import type { Standing } from "../terminal/progress.js";
import { openDirectory, type Plan } from "./directory.js";
import { type Episode, runEpisode } from "./episode.js";
import { type Interrupts, reasonToStop } from "./halt.js";
import { pendingEpisodes, type Slot, standingOf } from "./pending.js";
import type { Prepared } from "./prepare.js";
import { schedule } from "./schedule.js";
import { witness } from "./witness.js";

export interface RunControls {
  readonly onOpen?: (dir: string) => void;
  /** Called just before the first call. Until then there is nothing to save, and a signal may end the process. */
  readonly listen?: () => Interrupts;
  readonly onProgress?: (standing: Standing) => void;
  /** Gets news of the workers, where there is a queue. */
  readonly onNote?: (text: string) => void;
}

/** Each of these arms in each of these slots, in one run directory. */
export interface Batch {
  readonly dir: string;
  readonly plan: Plan;
  readonly arms: readonly LoadedArm[];
  readonly slots: readonly Slot[];
  /** The shard that the slots make up, after which its chains are named. */
  readonly shard?: Shard;
  readonly concurrency: number;
  /** No episode starts once these arms have spent this much in the directory. */
  readonly budget?: number;
  /** Sees each event before the ledger does. */
  readonly oversee?: (journal: Journal) => Journal;
}

export interface RunResult extends Standing {
  readonly dir: string;
  /** Why episodes are left, or null when all have settled. */
  readonly halt: Halt | null;
}

/** A started host and an actor, on which any number of batches can run. */
export interface Session {
  /** Runs the episodes of a batch that its directory still lacks. */
  settle(batch: Batch): Promise<RunResult>;
  /** The actor is opened on first use, since that can mean a download. */
  ready(): Promise<{ readonly actor: Actor; readonly signal: AbortSignal; readonly drain?: AbortSignal }>;
  close(): Promise<void>;
}

export async function openSession(prepared: Prepared, { onOpen, listen, onProgress }: RunControls): Promise<Session> {
  const { profile, limits, settings } = prepared;
  const host = await startHost(prepared);
  let opened: (OpenActor & Interrupts) | undefined;

  const ready: Session["ready"] = async () => {
    opened ??= { ...(await openActor(profile)), ...listen?.() };
    return { actor: opened.actor, signal: opened.abort ?? new AbortController().signal, drain: opened.drain };
  };

  const settle: Session["settle"] = async (batch) => {
    const { dir, concurrency, budget } = batch;
    const directory = await openDirectory(dir, batch.plan, batch.shard);
    try {
      onOpen?.(dir);
      const queue = pendingEpisodes(directory, batch);
      const standing = standingOf(directory, batch, queue.length);
      if (queue.length === 0) return { dir, ...standing, halt: null };

      const { actor, signal, drain } = await ready();
      const { see, recorded } = witness(dir, directory.manifest);
      let objected: Halt | null = null;
      const onServer = (server: Answered["server"]): void => {
        objected ??= see(server);
      };
      const objection = (): Halt | null => objected;
      const advance = (field: "done" | "tokens", by: number): void => {
        standing[field] += by;
        onProgress?.(standing);
      };
      const onUsage = (cost: number): void => advance("tokens", cost);
      const rig = { host, actor, profile, limits, seed: settings.seed, signal, onUsage, onServer, objection };
      const work = async (episode: Episode): ReturnType<typeof runEpisode> => {
        const result = await runEpisode(episode, rig);
        if (result.kind === "end") advance("done", 1);
        return result;
      };
      const mustStop = (): Halt | null => reasonToStop({ drain, abort: signal }, standing.tokens, budget);
      const halt = await schedule(queue, work, { concurrency, mustStop, resumed: standing.done > 0 }).finally(recorded);
      return { dir, ...standing, halt };
    } finally {
      directory.close();
    }
  };

  const close = async (): Promise<void> => {
    await Promise.all([opened?.close(), host.close()]);
  };
  return { settle, ready, close };
}

export function startHost({ host, benchmark, profile, arms, settings }: Prepared): Promise<StartedHost> {
  const text = profile.dialect === "text" || arms.some(({ record }) => record.settings.one_call);
  return host.start(benchmark, { sandbox: settings.sandbox, text });
}
