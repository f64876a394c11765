import { join } from "node:path";
import { UsageError } from "../config/errors.js";
import { armOfChain, episodeKey } from "../ledger/chain.js";
import type { Manifest } from "../ledger/manifest.js";
import { type Attempt, type ChainEnd, chainsOf, readChain } from "../ledger/reader.js";

/** What a chain holds so far, as far as resuming needs to know. */
export interface Books {
  readonly end: ChainEnd;
  /** By `episodeKey`. */
  readonly episodes: ReadonlyMap<string, Tried>;
  /** Tokens spent, with unknown calls at their bound. */
  readonly tokens: number;
  /** Nothing is settled, and every call was refused before it cost anything. */
  readonly blank: boolean;
}

/** An episode's latest attempt: its number, when it began, and how many events it has. */
export interface Tried {
  readonly attempts: number;
  readonly at: string | null;
  readonly events: number;
  readonly settled: boolean;
}

export async function readBooks(dir: string, manifest: Manifest, chain: string): Promise<Books> {
  const episodes = new Map<string, Tried>();
  let tokens = 0;
  let blank = true;
  const end = await readChain(dir, manifest, chain, (attempt) => {
    const settled = attempt.events.at(-1)?.type === "end";
    const [first] = attempt.events;
    const at = first?.type === "start" ? first.at : null;
    note(episodes, episodeKey(attempt), { attempts: attempt.attempt, at, events: attempt.events.length, settled });
    tokens += spentOn(attempt);
    blank &&= !settled && costsOf(attempt).every((cost) => cost === 0);
  });
  if (end.damage) {
    const { file, line, reason } = end.damage;
    throw new UsageError(`${join(dir, file)}:${line} is damaged: ${reason}. Restore it, or use another --out`);
  }
  return { end, episodes, tokens, blank };
}

export type ArmBooks = Omit<Books, "blank">;

/** The end of one chain, with the episodes and tokens of all the chains of its arm. */
export async function readArmBooks(dir: string, manifest: Manifest, chain: string): Promise<ArmBooks> {
  const own = await readBooks(dir, manifest, chain);
  const episodes = new Map(own.episodes);
  let { tokens } = own;
  for (const other of chainsOf(dir).filter((name) => name !== chain && armOfChain(name) === armOfChain(chain))) {
    const books = await readBooks(dir, manifest, other);
    for (const [key, tried] of books.episodes) note(episodes, key, tried);
    tokens += books.tokens;
  }
  return { end: own.end, episodes, tokens };
}

/** The tokens of an attempt, with unknown calls at their bound. */
export function spentOn(attempt: Attempt): number {
  return costsOf(attempt).reduce((sum: number, cost) => sum + (cost ?? 0), 0);
}

function note(episodes: Map<string, Tried>, key: string, tried: Tried): void {
  const before = episodes.get(key);
  const latest = before && before.attempts > tried.attempts ? before : tried;
  episodes.set(key, { ...latest, settled: tried.settled || (before?.settled ?? false) });
}

function costsOf({ events }: Attempt): (number | null)[] {
  const costs = new Map<number, number | null>();
  for (const event of events) {
    if (event.type === "call") costs.set(event.call, event.bound);
    if (event.type === "reply" && event.usage) costs.set(event.call, event.usage.input + event.usage.output);
  }
  return [...costs.values()];
}
