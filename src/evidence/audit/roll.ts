import { episodeKey } from "../../ledger/chain.js";
import type { EventOf } from "../../ledger/events.js";
import type { Experiment } from "../../ledger/manifest.js";
import type { Attempt, Damage } from "../../ledger/reader.js";

interface Entry extends Pick<Attempt, "file" | "attempt"> {
  readonly line: number;
  readonly end: EventOf<"end"> | null;
  readonly continues: boolean;
}

/** Sees to it that no attempt is missing or foreign, and that no episode was tried again once it had settled. */
export function openRoll({ tasks, repeats }: Experiment): { add(attempt: Attempt): void; faults(): Damage[] } {
  const planned = new Set(tasks);
  const episodes = new Map<string, Entry[]>();
  const strays: Damage[] = [];
  return {
    add({ arm, task, repeat, attempt, file, events }) {
      const line = events[0]?.line ?? 0;
      if (planned.size > 0 && !(planned.has(task) && repeat >= 1 && repeat <= repeats)) {
        strays.push({ file, line, reason: `repeat ${repeat} of ${task} is no part of this experiment` });
      }
      const key = `${arm}.${episodeKey({ task, repeat })}`;
      const entries = episodes.get(key) ?? [];
      const [first, last] = [events[0], events.at(-1)];
      const continues = first?.type === "start" && first.continues === true;
      entries.push({ file, line, attempt, end: last?.type === "end" ? last : null, continues });
      episodes.set(key, entries);
    },
    faults: () => [...strays, ...[...episodes.values()].flatMap(auditSequence)],
  };
}

function auditSequence(entries: Entry[]): Damage[] {
  entries.sort((a, b) => a.attempt - b.attempt || a.line - b.line);
  for (const [index, { file, line, attempt, continues }] of entries.entries()) {
    const settled = entries[index - 1]?.end;
    // Only what has no score may go on, or a wrong answer could be tried again.
    if (settled && !(continues && settled.score === null))
      return [{ file, line, reason: "its episode had already settled" }];
    if (attempt !== index + 1) return [{ file, line, reason: `it is attempt ${attempt}, where ${index + 1} is next` }];
  }
  return [];
}
