import { openMeter } from "../actor/meter.js";
import type { Profile } from "../actor/profile.js";
import type { Actor, Answered, Halt } from "../actor/types.js";
import type { HostAdapter } from "../arms/adapter.js";
import type { LoadedArm } from "../arms/load.js";
import type { Arm, Ending } from "../arms/types.js";
import type { Limits } from "../bench/limits.js";
import { Crash } from "../config/errors.js";
import { seedFor } from "../config/seeded.js";
import type { StartedHost } from "../hosts/types.js";
import type { Journal } from "../ledger/writer.js";
import { stop } from "./halt.js";

/** What all the episodes of a run have in common. */
export interface Rig {
  readonly host: StartedHost;
  readonly actor: Actor;
  readonly profile: Profile;
  readonly limits: Limits;
  readonly seed: number;
  readonly signal: AbortSignal;
  onUsage?(tokens: number): void;
  onServer(server: Answered["server"]): void;
  /** A reason why no further episode may settle. */
  objection?(): Halt | null;
}

export interface Episode {
  readonly task: string;
  readonly repeat: number;
  readonly arm: LoadedArm;
  /** Begins the record of a further attempt. */
  nextJournal(): Journal | Promise<Journal>;
}

const MOST_CRASHES = 3;

/** Runs one task under one arm. An environment that crashes costs an attempt; one that keeps crashing stops the run. */
export async function runEpisode(episode: Episode, rig: Rig): Promise<Ending | Halt> {
  for (let crashes = 1; ; crashes++) {
    try {
      return await attempt(episode, rig);
    } catch (error) {
      if (!(error instanceof Crash)) throw error;
      if (crashes === MOST_CRASHES) return stop(`${episode.task} crashed ${crashes} times: ${error.message}`);
    }
  }
}

/** However an attempt ends, what it left is scored; only a halt leaves it abandoned. */
async function attempt({ task, repeat, arm, nextJournal }: Episode, rig: Rig): Promise<Ending | Halt> {
  const { actor, profile, signal, onUsage, onServer } = rig;
  const environment = await rig.host.open(task);
  try {
    const journal = await nextJournal();
    const started = performance.now();
    journal.record({ type: "start", at: new Date().toISOString() });
    // The arm is no part of the seed, so arms that ask the same get the same.
    const seed = seedFor(`${rig.seed} ${task} ${repeat}`);
    const meter = openMeter({ actor, profile, journal, seed, signal, onUsage, onServer });
    const openArm = (adapter: HostAdapter): Arm => arm.open({ meter, journal, adapter, actor: profile });
    const ending = await rig.host.play(environment, openArm, { ...rig, meter });
    if (ending.kind === "halt") return ending;
    const ms = Math.round(performance.now() - started);
    const score = await environment.score();
    const objection = rig.objection?.();
    if (objection) return objection;
    journal.record({ type: "end", outcome: ending.outcome, score, ms });
    return ending;
  } finally {
    await environment.close();
  }
}
