import { type Book, readingOf, type Settled, settledOf, solved } from "./book.js";
import { type Cost, NO_COST, plus, TOKENS } from "./cost.js";
import { finite, sum } from "./numbers.js";

export interface Counters {
  readonly input_tokens: number;
  readonly output_tokens: number;
  readonly total_tokens: number;
  readonly physical_provider_attempts: number;
}

/** What any aggregate file tells of an arm. */
export interface Figures {
  readonly expected: number;
  readonly settled: number;
  /** Null where episodes have no score. */
  readonly successes: number | null;
  readonly certified_substitutions: number;
  readonly unknown_requests: number;
  readonly totals: Counters;
  readonly abandoned: Counters;
  readonly cached_tokens: number | null;
  /** Tokens as they count for a control, and for a candidate. The latter is null if an unknown call has no bound. */
  readonly least_tokens: number;
  readonly most_tokens: number | null;
}

/** What only a ledger tells. */
export type Details = ReturnType<typeof detailsOf>;
export type ArmTotals = Figures & Partial<Details>;

export function totalsOf(book: Book, expected: number): Figures & Details {
  const episodes = [...book.episodes.values()];
  const settled = settledOf(book);
  const cost = settled.map((episode) => episode.cost).reduce(plus, NO_COST);
  const abandoned = episodes.map((episode) => episode.abandoned).reduce(plus, NO_COST);
  return {
    expected,
    settled: settled.length,
    successes: settled.some(({ end }) => end.score === null) ? null : settled.filter(solved).length,
    certified_substitutions: sum(settled, (episode) => episode.substitutions),
    unknown_requests: cost.unknown + abandoned.unknown,
    totals: countersOf(cost),
    abandoned: countersOf(abandoned),
    cached_tokens: cost.cachedUnknown + cost.unknown > 0 ? null : cost.cached,
    least_tokens: sum(settled, (episode) => readingOf(episode, TOKENS).least),
    most_tokens: finite(sum(episodes, (episode) => readingOf(episode, TOKENS).most)),
    ...detailsOf(book, settled, cost),
  };
}

export function countersOf({ input, output, calls }: Pick<Cost, "input" | "output" | "calls">): Counters {
  return {
    input_tokens: input,
    output_tokens: output,
    total_tokens: input + output,
    physical_provider_attempts: calls,
  };
}

function detailsOf({ counts, purposes, fallbacks, dropped }: Book, settled: readonly Settled[], cost: Cost) {
  const outcomes: Record<string, number> = {};
  for (const { end } of settled) outcomes[end.outcome] = (outcomes[end.outcome] ?? 0) + 1;
  const costs = settled.map(({ cost }) => cost.input + cost.output).sort((a, b) => b - a);
  return {
    known_cached_tokens: cost.cached,
    reasoning_tokens: cost.reasoningUnknown + cost.unknown > 0 ? null : cost.reasoning,
    dearest_5pct_tokens: sum(costs.slice(0, Math.ceil(costs.length / 20)), (tokens) => tokens),
    by_purpose: byKey(Object.entries(purposes).map(([purpose, spent]) => [purpose, countersOf(spent)])),
    episode_ms: sum(settled, ({ end }) => end.ms),
    call_ms: cost.ms,
    outcomes: byKey(Object.entries(outcomes)),
    replies: {
      answered: sum(settled, ({ answered }) => answered.calls),
      cut_off: counts.cutOff,
      read: counts.decisions,
      malformed: counts.malformed,
    },
    checked_episodes: settled.filter(({ checked }) => checked).length,
    supplied_steps: counts.supplied,
    graphs: counts.graphs,
    graphs_dropped: byKey(Object.entries(dropped)),
    fallbacks: byKey(Object.entries(fallbacks)),
    tasks: settled.map((episode) => ({
      task: episode.task,
      repeat: episode.repeat,
      success: episode.end.score && solved(episode),
      score: episode.end.score,
      outcome: episode.end.outcome,
      ...countersOf(episode.cost),
      unknown_requests: episode.cost.unknown,
      certified_substitutions: episode.substitutions,
      ms: episode.end.ms,
    })),
  };
}

function byKey<T>(entries: [string, T][]): Record<string, T> {
  return Object.fromEntries(entries.sort(([a], [b]) => (a < b ? -1 : 1)));
}
