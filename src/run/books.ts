import { join } from "node:path";
import { UsageError } from "../config/errors.js";
import type { Manifest } from "../ledger/manifest.js";
import { type Attempt, type ChainEnd, readChain } from "../ledger/reader.js";

/** What a chain holds so far, as far as resuming needs to know. */
export interface Books {
  readonly end: ChainEnd;
  /** By `episodeKey`. */
  readonly episodes: ReadonlyMap<string, { readonly attempts: number; readonly settled: boolean }>;
  /** Tokens spent, with unknown calls at their bound. */
  readonly tokens: number;
  /** Nothing is settled, and every call was refused before it cost anything. */
  readonly blank: boolean;
}

export function episodeKey({ task, repeat }: { task: string; repeat: number }): string {
  return `${repeat} ${task}`;
}

export async function readBooks(dir: string, manifest: Manifest, chain: string): Promise<Books> {
  const episodes = new Map<string, { attempts: number; settled: boolean }>();
  let tokens = 0;
  let blank = true;
  const end = await readChain(dir, manifest, chain, (attempt) => {
    const settled = attempt.events.at(-1)?.type === "end";
    const before = episodes.get(episodeKey(attempt));
    episodes.set(episodeKey(attempt), {
      attempts: Math.max(attempt.attempt, before?.attempts ?? 0),
      settled: settled || (before?.settled ?? false),
    });
    const costs = costsOf(attempt);
    tokens += spentOn(attempt);
    blank &&= !settled && costs.every((cost) => cost === 0);
  });
  if (end.damage) {
    const { file, line, reason } = end.damage;
    throw new UsageError(`${join(dir, file)}:${line} is damaged: ${reason}. Restore it, or use another --out`);
  }
  return { end, episodes, tokens, blank };
}

/** The tokens of an attempt, with unknown calls at their bound. */
export function spentOn(attempt: Attempt): number {
  return costsOf(attempt).reduce((sum: number, cost) => sum + (cost ?? 0), 0);
}

function costsOf({ events }: Attempt): (number | null)[] {
  const costs = new Map<number, number | null>();
  for (const event of events) {
    if (event.type === "call") costs.set(event.call, event.bound);
    if (event.type === "reply" && event.usage) costs.set(event.call, event.usage.input + event.usage.output);
  }
  return [...costs.values()];
}
