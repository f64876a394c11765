import { episodeKey } from "../ledger/chain.js";
import type { EventOf, Fallback, GraphFault, Purpose } from "../ledger/events.js";
import type { Attempt } from "../ledger/reader.js";
import { type Cost, costOf, NO_COST, plus, type Rates, weigh, weighAtMost } from "./cost.js";
import { type Course, follow } from "./course.js";

/** One task under one arm, once, over all its attempts. */
export interface Episode {
  readonly task: string;
  readonly repeat: number;
  end: EventOf<"end"> | null;
  /** Every call of the attempt that settled it, and those of them that did not fail. */
  cost: Cost;
  answered: Cost;
  abandoned: Cost;
  substitutions: number;
  /** The declared check ran after the last write. */
  checked: boolean;
}

export type Settled = Episode & { readonly end: EventOf<"end"> };

/** All that is kept of an arm's ledger. Apart from `Episode.abandoned`, it counts settled attempts only. */
export interface Book {
  readonly episodes: Map<string, Episode>;
  readonly purposes: Partial<Record<Purpose, Cost>>;
  readonly fallbacks: Partial<Record<Fallback, number>>;
  readonly dropped: Partial<Record<GraphFault, number>>;
  readonly counts: Record<"decisions" | "malformed" | "cutOff" | "graphs" | "supplied", number>;
  /** Of `hmm loop`, with the attempts under way. */
  readonly courses: Map<string, Course>;
}

/** A cost as it is shown, and the readings that count least and most against an arm. */
export interface Reading {
  readonly plain: number;
  readonly least: number;
  readonly most: number;
}

export function emptyBook(): Book {
  const counts = { decisions: 0, malformed: 0, cutOff: 0, graphs: 0, supplied: 0 };
  return { episodes: new Map(), purposes: {}, fallbacks: {}, dropped: {}, counts, courses: new Map() };
}

/** Enters an attempt. `certified` is how many of its certificates passed the audit. */
export function enter(book: Book, attempt: Attempt, certified: number): void {
  const episode = episodeOf(book, attempt);
  const last = attempt.events.at(-1);
  const replies = new Map<number, EventOf<"reply">>();
  for (const event of attempt.events) if (event.type === "reply") replies.set(event.call, event);
  const calls = attempt.events.filter((event) => event.type === "call");
  follow(book.courses, attempt);
  // A project's loop has no score, and may go on after it has stopped.
  if (last?.type !== "end" || episode.end?.score) {
    for (const call of calls) episode.abandoned = plus(episode.abandoned, costOf(call, replies.get(call.call)));
    return;
  }
  episode.end = last;
  episode.substitutions += certified;
  for (const call of calls) {
    const reply = replies.get(call.call);
    const cost = costOf(call, reply);
    episode.cost = plus(episode.cost, cost);
    if (reply?.fault === null) episode.answered = plus(episode.answered, cost);
    book.purposes[call.purpose] = plus(book.purposes[call.purpose] ?? NO_COST, cost);
  }
  countConduct(book, episode, attempt);
}

/** In an order that does not depend on which episode happened to finish first. */
export function settledOf(book: Book): Settled[] {
  const settled = [...book.episodes.values()].filter((episode): episode is Settled => episode.end !== null);
  return settled.sort((a, b) => (a.task === b.task ? a.repeat - b.repeat : a.task < b.task ? -1 : 1));
}

export function solved({ end: { score } }: Settled): boolean {
  return score !== null && score.passed === score.total;
}

export function readingOf(episode: Episode, rates: Rates): Reading {
  return {
    plain: weigh(episode.cost, rates),
    least: weigh(episode.answered, rates),
    most: weighAtMost(episode.cost, rates) + weighAtMost(episode.abandoned, rates),
  };
}

function episodeOf(book: Book, { task, repeat }: Attempt): Episode {
  const key = episodeKey({ task, repeat });
  const episode = book.episodes.get(key) ?? {
    task,
    repeat,
    end: null,
    cost: NO_COST,
    answered: NO_COST,
    abandoned: NO_COST,
    substitutions: 0,
    checked: false,
  };
  book.episodes.set(key, episode);
  return episode;
}

function countConduct({ counts, fallbacks, dropped }: Book, episode: Episode, { events }: Attempt): void {
  for (const event of events) {
    if (event.type === "reply" && event.cut_off) counts.cutOff++;
    else if (event.type === "graph") counts.graphs++;
    else if (event.type === "supplied") counts.supplied++;
    else if (event.type === "fallback") fallbacks[event.reason] = (fallbacks[event.reason] ?? 0) + 1;
    else if (event.type === "graph_dropped") dropped[event.reason] = (dropped[event.reason] ?? 0) + 1;
    else if (event.type === "receipt" && event.effect !== "other") episode.checked = event.effect === "check";
    else if (event.type === "decision") {
      counts.decisions++;
      if (event.malformed) counts.malformed++;
    }
  }
}
