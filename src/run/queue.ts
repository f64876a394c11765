import { shuffled } from "../config/seeded.js";

import type { Journal } from "../ledger/writer.js";
import { episodeKey } from "./books.js";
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

/** The episodes still to settle. The arms of a task run together, in a seeded order, so that drift favours none. */
export function pendingEpisodes(
  directory: Directory,
  { arms, slots, oversee = (journal) => journal }: Wanted,
): Episode[] {
  const { seed } = directory.manifest.experiment;
  return slots.flatMap(({ task, repeat }) =>
    shuffled(arms, `${seed} ${task} ${repeat}`).flatMap((arm) => {
      const { books, writer } = directory.chain(arm.name);
      const before = books.episodes.get(episodeKey({ task, repeat }));
      let attempt = before?.attempts ?? 0;
      const nextJournal = (): Journal => oversee(writer.journal({ arm: arm.name, task, repeat, attempt: ++attempt }));
      return before?.settled ? [] : [{ task, repeat, arm, nextJournal }];
    }),
  );
}
