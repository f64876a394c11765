/** One task under one arm, summed over its settled repeats. */
export interface Cell {
  settled: number;
  /** Null where episodes have no score. */
  solved: number | null;
  tokens: number;
  calls: number;
  substitutions: number;
  fallbacks: number;
  /** Calls without usage, whose tokens are not in `tokens`. */
  unknown: number;
  abandoned: number;
}

/** `cells` follows the order of the run's arms. */
export interface TaskRow {
  readonly task: string;
  readonly cells: readonly Cell[];
}

export interface Paired {
  readonly task: string;
  readonly candidate: Cell;
  readonly control: Cell;
  /** The candidate's less the control's. */
  readonly solved: number;
  readonly tokens: number;
}

/** The tasks that two arms have settled equally often, the largest saving first. */
export function pairRows(rows: readonly TaskRow[], candidateAt: number, controlAt: number): Paired[] {
  const pairs = rows.flatMap(({ task, cells }) => {
    const [candidate, control] = [cells[candidateAt], cells[controlAt]];
    if (!candidate?.settled || candidate.settled !== control?.settled) return [];
    const solved = (candidate.solved ?? 0) - (control.solved ?? 0);
    return [{ task, candidate, control, solved, tokens: candidate.tokens - control.tokens }];
  });
  return pairs.sort((a, b) => a.tokens - b.tokens);
}
