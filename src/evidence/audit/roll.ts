import type { Experiment } from "../../ledger/manifest.js";
import type { Attempt, Damage } from "../../ledger/reader.js";
import { episodeKey } from "../book.js";

interface Entry extends Pick<Attempt, "file" | "attempt"> {
  readonly line: number;
  readonly settled: boolean;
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
      entries.push({ file, line, attempt, settled: events.at(-1)?.type === "end" });
      episodes.set(key, entries);
    },
    faults: () => [...strays, ...[...episodes.values()].flatMap(auditSequence)],
  };
}

function auditSequence(entries: Entry[]): Damage[] {
  entries.sort((a, b) => a.attempt - b.attempt || a.line - b.line);
  for (const [index, { file, line, attempt }] of entries.entries()) {
    if (entries[index - 1]?.settled) return [{ file, line, reason: "its episode had already settled" }];
    if (attempt !== index + 1) return [{ file, line, reason: `it is attempt ${attempt}, where ${index + 1} is next` }];
  }
  return [];
}
