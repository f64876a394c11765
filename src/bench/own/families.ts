import { UsageError } from "../../config/errors.js";

interface Described {
  readonly id: string;
  readonly family?: string;
  readonly text: string;
  readonly place: string;
}

/** Sorted by id, and each with a family: its own, or else the one that all tasks with the same words share. */
export function withFamilies<T extends Described>(tasks: readonly T[], source: string): (T & { family: string })[] {
  if (tasks.length === 0) throw new UsageError(`${source} has no tasks`);
  // "Lists" and "lists" are one family, or the partition could cut it.
  const labelled = tasks.map((task) => ({ ...task, family: task.family?.normalize("NFKC").toLowerCase() }));
  const sorted = labelled.sort((a, b) => (a.id < b.id ? -1 : Number(a.id > b.id)));
  for (const [index, { id, place }] of sorted.entries()) {
    const before = sorted[index - 1];
    if (before?.id === id) throw new UsageError(`${place}: the id "${id}" is already used at ${before.place}`);
  }
  const byWords = new Map<string, string>();
  for (const { id, family, text } of [...sorted.filter(({ family }) => family), ...sorted]) {
    if (!byWords.has(wordsOf(text))) byWords.set(wordsOf(text), family ?? id);
  }
  return sorted.map((task) => ({ ...task, family: task.family ?? byWords.get(wordsOf(task.text)) ?? task.id }));
}

function wordsOf(text: string): string {
  return text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s\p{P}]+/gu, " ")
    .trim();
}
