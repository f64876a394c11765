import { armOfChain } from "../ledger/chain.js";
import { type Manifest, readManifest } from "../ledger/manifest.js";
import { type Attempt, type ChainEnd, chainFile, chainsOf, type Damage, readChain } from "../ledger/reader.js";
import { auditAttempt } from "./audit/attempt.js";
import { auditManifest } from "./audit/manifest.js";
import { openRoll } from "./audit/roll.js";
import type { Texts } from "./audit/trace.js";
import { type Book, emptyBook, enter } from "./book.js";

/** `line` is null where a file is at fault as a whole. */
export type Fault = Omit<Damage, "line"> & { readonly line: number | null };

/** A run directory, read and audited. */
export interface Run {
  readonly dir: string;
  readonly manifest: Manifest;
  readonly books: ReadonlyMap<string, Book>;
  readonly chains: readonly ChainEnd[];
  /** The first fault of each file. */
  readonly faults: readonly Fault[];
}

/** Lets the audit see transcripts/, which figures and gates never depend on. */
export interface Inspector {
  readonly texts: Texts;
  inspect(attempt: Attempt): Damage | null;
}

/** Streams the ledger once. What stays in memory is a few numbers for each episode. */
export async function readRun(dir: string, inspector?: Inspector): Promise<Run> {
  const manifest = readManifest(dir);
  const books = new Map(Object.keys(manifest.arms).map((arm) => [arm, emptyBook()]));
  const roll = openRoll(manifest.experiment);
  const first = new Map<string, Fault>();
  const blame = (fault: Fault | null | undefined): void => {
    if (fault && (fault.line ?? 0) < (first.get(fault.file)?.line ?? Infinity)) first.set(fault.file, fault);
  };
  const reason = auditManifest(manifest);
  if (reason) blame({ file: "run.json", line: null, reason });
  const chains: ChainEnd[] = [];
  for (const chain of chainsOf(dir)) {
    const book = books.get(armOfChain(chain));
    if (!book) {
      blame({ file: chainFile(chain), line: 1, reason: "run.json has no such arm" });
      continue;
    }
    const end = await readChain(dir, manifest, chain, (attempt) => {
      const { certified, fault } = auditAttempt(attempt, inspector?.texts ?? (() => null));
      blame(fault);
      blame(inspector?.inspect(attempt));
      roll.add(attempt);
      enter(book, attempt, certified);
    });
    // A broken chain is the cause of whatever else is wrong on its line.
    if (end.damage && end.damage.line === first.get(end.damage.file)?.line) first.delete(end.damage.file);
    blame(end.damage);
    chains.push(end);
  }
  for (const fault of roll.faults()) blame(fault);
  return { dir, manifest, books, chains, faults: [...first.values()] };
}

export function describeFault({ file, line, reason }: Fault): string {
  return `${file}${line === null ? "" : `:${line}`}: ${reason}`;
}
