import type { LoadedArm } from "../arms/load.js";
import { shuffled } from "../config/seeded.js";
import type { Journal } from "../ledger/writer.js";
import { episodeKey } from "./books.js";
import type { Directory } from "./directory.js";
import type { Episode } from "./episode.js";

/** The episodes still to settle. The arms of a task run together, in a seeded order, so that drift favours none. */
export function pendingEpisodes(directory: Directory, arms: readonly LoadedArm[]): Episode[] {
  const { tasks, repeats, seed } = directory.manifest.experiment;
  const rounds = Array.from({ length: repeats }, (_, index) => index + 1);
  return rounds.flatMap((repeat) =>
    tasks.flatMap((task) =>
      shuffled(arms, `${seed} ${task} ${repeat}`).flatMap((arm) => {
        const { books, writer } = directory.chain(arm.name);
        const { attempts = 0, settled = false } = books.episodes.get(episodeKey({ task, repeat })) ?? {};
        let attempt = attempts;
        const nextJournal = (): Journal => writer.journal({ arm: arm.name, task, repeat, attempt: ++attempt });
        return settled ? [] : [{ task, repeat, arm, nextJournal }];
      }),
    ),
  );
}
