import { openActor } from "../actor/open.js";
import type { Halt } from "../actor/types.js";
import type { StartedHost } from "../hosts/types.js";
import type { Standing } from "../report/progress.js";
import { type Directory, openDirectory } from "./directory.js";
import { type Episode, runEpisode } from "./episode.js";
import { type Prepared, prepare } from "./prepare.js";
import { pendingEpisodes } from "./queue.js";
import { schedule, stop } from "./schedule.js";
import { type RunOptions, readSettings } from "./settings.js";
import { witness } from "./witness.js";

export interface Interrupts {
  /** Starts no more episodes, and lets those under way finish. */
  readonly drain?: AbortSignal;
  /** Abandons the episodes under way. */
  readonly abort?: AbortSignal;
}

export interface RunControls {
  readonly onOpen?: (dir: string) => void;
  /** Called just before the first episode. Until then there is nothing to save, and a signal may end the process. */
  readonly listen?: () => Interrupts;
  readonly onProgress?: (standing: Standing) => void;
}

export interface RunResult extends Standing {
  readonly dir: string;
  /** Why episodes are left, or null when all have settled. */
  readonly halt: Halt | null;
}

/** Runs the episodes that the run directory still lacks. The same options again resume. */
export async function run(options: RunOptions, controls: RunControls = {}): Promise<RunResult> {
  const settings = readSettings(options);
  const prepared = await prepare(settings);
  const text = prepared.profile.dialect === "text" || prepared.arms.some(({ record }) => record.settings.one_call);
  const host = await prepared.host.start(prepared.benchmark, { sandbox: settings.sandbox, text });
  let directory: Directory | undefined;
  try {
    directory = await openDirectory(prepared.dir, prepared.plan);
    controls.onOpen?.(prepared.dir);
    return await settle(prepared, { directory, host }, controls);
  } finally {
    directory?.close();
    await host.close();
  }
}

async function settle(
  prepared: Prepared,
  { directory, host }: { directory: Directory; host: StartedHost },
  { listen, onProgress }: RunControls,
): Promise<RunResult> {
  const { dir, arms, profile, limits, settings } = prepared;
  const queue = pendingEpisodes(directory, arms);
  const total = directory.manifest.experiment.tasks.length * settings.repeats * arms.length;
  let done = total - queue.length;
  let tokens = arms.reduce((sum, arm) => sum + directory.chain(arm.name).books.tokens, 0);
  if (queue.length === 0) return { dir, done, total, tokens, halt: null };

  const { actor, close } = await openActor(profile);
  const server = witness(dir, directory.manifest);
  const { drain, abort: signal = new AbortController().signal } = listen?.() ?? {};
  const onUsage = (cost: number): void => {
    tokens += cost;
    onProgress?.({ done, total, tokens });
  };
  const { see: onServer, objection } = server;
  const rig = { host, actor, profile, limits, seed: settings.seed, signal, onUsage, onServer, objection };
  const work = async (episode: Episode): ReturnType<typeof runEpisode> => {
    const result = await runEpisode(episode, rig);
    if (result.kind === "end") done++;
    onProgress?.({ done, total, tokens });
    return result;
  };
  const mustStop = (): Halt | null => {
    if (drain?.aborted || signal.aborted) return stop("interrupted");
    const spent = tokens >= (settings.budget ?? Infinity);
    return spent ? stop(`the budget of ${settings.budget} tokens is spent; raise --budget to go on`) : null;
  };
  try {
    const halt = await schedule(queue, work, { concurrency: settings.concurrency ?? profile.concurrency, mustStop });
    await server.recorded();
    return { dir, done, total, tokens, halt };
  } finally {
    await close();
  }
}
