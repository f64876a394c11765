import { shuffled } from "../config/seeded.js";
import { episodeKey } from "../ledger/chain.js";
import type { Experiment } from "../ledger/manifest.js";
import type { Shard } from "../ledger/shards.js";
import type { Journal } from "../ledger/writer.js";
import type { Standing } from "../terminal/progress.js";
import type { Directory } from "./directory.js";
import type { Episode } from "./episode.js";

/** A place for one episode of each arm. */
export interface Slot {
  readonly task: string;
  readonly repeat: number;
}

interface Wanted {
  readonly arms: readonly Episode["arm"][];
  readonly slots: readonly Slot[];
  readonly oversee?: (journal: Journal) => Journal;
}

/** Shards take the slots in turn. A slot's arms stay together, so that a faster machine favours none. */
export function slotsOf({ tasks, repeats }: Experiment, { index, count }: Shard = { index: 1, count: 1 }): Slot[] {
  const rounds = Array.from({ length: repeats }, (_, round) => tasks.map((task) => ({ task, repeat: round + 1 })));
  return rounds.flat().filter((_, place) => place % count === index - 1);
}

/**
 * The episodes still to settle. The arms of a task run together, in a seeded order, so that drift favours none.
 * What was tried before comes last: it may be what stopped the run, and must not stand in the way again.
 */
export function pendingEpisodes(
  directory: Directory,
  { arms, slots, oversee = (journal) => journal }: Wanted,
): Episode[] {
  const { seed } = directory.manifest.experiment;
  const pending = slots.flatMap(({ task, repeat }) => {
    const open = shuffled(arms, `${seed} ${task} ${repeat}`).flatMap((arm) => {
      const { books, writer } = directory.chain(arm.name);
      const { attempts = 0, settled = false } = books.episodes.get(episodeKey({ task, repeat })) ?? {};
      let attempt = attempts;
      const nextJournal = (): Journal => oversee(writer.journal({ arm: arm.name, task, repeat, attempt: ++attempt }));
      return settled ? [] : [{ episode: { task, repeat, arm, nextJournal }, attempts }];
    });
    const tries = open.reduce((sum, { attempts }) => sum + attempts, 0);
    return open.sort((a, b) => a.attempts - b.attempts).map(({ episode }) => ({ episode, tries }));
  });
  return pending.sort((a, b) => a.tries - b.tries).map(({ episode }) => episode);
}

/** Where a batch stands when `pending` of its episodes are left. */
export function standingOf(
  directory: Directory,
  { arms, slots }: Wanted,
  pending: number,
): Record<keyof Standing, number> {
  const total = slots.length * arms.length;
  const tokens = arms.reduce((sum, arm) => sum + directory.chain(arm.name).books.tokens, 0);
  return { done: total - pending, total, tokens };
}
