import { createReadStream, existsSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { armOfChain, genesis, unseal } from "./chain.js";
import { type AttemptId, attemptSchema, type Event, eventSchema } from "./events.js";
import type { Manifest } from "./manifest.js";

/** One try at an episode, with each of its events and their line numbers. It is settled if its last event is `end`. */
export interface Attempt extends AttemptId {
  /** Relative to the run directory. */
  readonly file: string;
  readonly events: (Event & { readonly line: number })[];
}

export interface Damage {
  readonly file: string;
  readonly line: number;
  readonly reason: string;
}

export interface ChainEnd {
  readonly chain: string;
  readonly lines: number;
  readonly hash: string;
  /** The last line was cut short by a crash, and is not counted. */
  readonly torn: boolean;
  /** The first line at fault. Readable lines after it are still delivered. */
  readonly damage: Damage | null;
}

export function chainFile(chain: string): string {
  return join("ledger", `${chain}.jsonl`);
}

export function chainsOf(dir: string): string[] {
  const files = existsSync(join(dir, "ledger")) ? readdirSync(join(dir, "ledger")) : [];
  return files.flatMap((file) => (file.endsWith(".jsonl") ? [basename(file, ".jsonl")] : [])).sort();
}

/** Streams one chain. Only attempts under way are held in memory; abandoned ones are delivered last. */
export async function readChain(
  dir: string,
  manifest: Manifest,
  chain: string,
  onAttempt: (attempt: Attempt) => void,
): Promise<ChainEnd> {
  const file = chainFile(chain);
  const open = new Map<string, Attempt>();
  let hash = genesis(manifest, chain);
  let lines = 0;
  let damage: Damage | null = null;
  const accept = (text: string): void => {
    const line = ++lines;
    const sealed = unseal(hash, text);
    const entry = parseLine(text);
    hash = sealed.hash;
    const reason = faultOf(entry, sealed.follows, line, chain);
    if (reason) damage ??= { file, line, reason };
    if (!entry) return;
    const key = `${entry.id.repeat} ${entry.id.attempt} ${entry.id.task}`;
    const attempt = open.get(key) ?? { ...entry.id, file, events: [] };
    open.set(key, attempt);
    attempt.events.push(Object.assign(entry.event, { line }));
    if (entry.event.type !== "end") return;
    open.delete(key);
    onAttempt(attempt);
  };
  const tail = await eachLine(join(dir, file), accept);
  const torn = tail !== "" && parseLine(tail) === null;
  if (tail !== "" && !torn) accept(tail);
  for (const attempt of open.values()) onAttempt(attempt);
  return { chain, lines, hash, torn, damage };
}

/** Calls `onLine` for each line that has its newline, and returns what follows the last. CRLF is read as LF. */
async function eachLine(path: string, onLine: (line: string) => void): Promise<string> {
  let rest = "";
  if (!existsSync(path)) return rest;
  for await (const chunk of createReadStream(path, { encoding: "utf8", highWaterMark: 1 << 20 })) {
    const lines = (rest + chunk).split(/\r?\n/);
    rest = lines.pop() ?? "";
    for (const line of lines) onLine(line);
  }
  return rest;
}

type Entry = { id: AttemptId; event: Event };

function parseLine(text: string): Entry | null {
  try {
    const data: unknown = JSON.parse(text);
    return { id: attemptSchema.parse(data), event: eventSchema.parse(data) };
  } catch {
    return null;
  }
}

function faultOf(entry: Entry | null, follows: boolean, line: number, chain: string): string | null {
  if (!entry) return "it is not a ledger event";
  if (!follows) return `its hash does not follow from ${line === 1 ? "the settings in run.json" : "the line before"}`;
  return entry.id.arm === armOfChain(chain) ? null : "it belongs to another arm";
}
