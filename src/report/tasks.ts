import type { Cell, TaskRow } from "./differ.js";
import type { Study } from "./study.js";

const natural = new Intl.Collator("en", { numeric: true });

/** A row for each task that any arm has begun. A bare aggregate has none. */
export function taskRows({ evidence, attempts }: Study): TaskRow[] {
  const arms = [...evidence.arms.keys()];
  const rows = new Map<string, Cell[]>();
  const cellOf = (task: string, arm: string): Cell => {
    const cells = rows.get(task) ?? arms.map(emptyCell);
    rows.set(task, cells);
    return cells[arms.indexOf(arm)] ?? emptyCell();
  };
  for (const [arm, { tasks = [] }] of evidence.arms) {
    for (const episode of tasks) {
      const cell = cellOf(episode.task, arm);
      cell.settled++;
      if (episode.success !== null) cell.solved = (cell.solved ?? 0) + Number(episode.success);
      cell.tokens += episode.total_tokens;
      cell.calls += episode.physical_provider_attempts;
      cell.substitutions += episode.certified_substitutions;
      cell.unknown += episode.unknown_requests;
    }
  }
  for (const { task, arm, events } of attempts) {
    const cell = cellOf(task, arm);
    if (events.at(-1)?.type === "end") cell.fallbacks += events.filter(({ type }) => type === "fallback").length;
    else cell.abandoned++;
  }
  return [...rows].map(([task, cells]) => ({ task, cells })).sort((a, b) => natural.compare(a.task, b.task));
}

function emptyCell(): Cell {
  return { settled: 0, solved: null, tokens: 0, calls: 0, substitutions: 0, fallbacks: 0, unknown: 0, abandoned: 0 };
}
