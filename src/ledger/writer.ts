import { appendFileSync, closeSync, fstatSync, ftruncateSync, mkdirSync, openSync, readSync } from "node:fs";
import { join } from "node:path";
import { seal } from "./chain.js";
import type { AttemptId, Event } from "./events.js";
import { type ChainEnd, chainFile } from "./reader.js";
import { storeTranscript } from "./transcripts.js";

/** Where one attempt is written down. Both functions return only once the operating system has the bytes. */
export interface Journal {
  record(event: Event): void;
  /** Keeps a value in transcripts/, and gives the hash by which the ledger names it. */
  store(value: unknown): string;
  /** Only where the ledger is on another machine: waits until it has every event. False if the attempt must end. */
  confirm?(): Promise<boolean>;
}

export interface Writer {
  journal(id: AttemptId): Journal;
  close(): void;
}

/** Continues a chain from where the reader found it to end. The caller holds the chain's lock. */
export function openWriter(dir: string, end: ChainEnd): Writer {
  for (const folder of ["ledger", "transcripts"]) mkdirSync(join(dir, folder), { recursive: true });
  const descriptor = openSync(join(dir, chainFile(end.chain)), "a+");
  repairTail(descriptor, end.torn);
  let previous = end.hash;
  let failure: unknown = null;
  const append = (entry: object): void => {
    // A failed write may have left half a line. Nothing may follow it, or resume could not tell it from damage.
    if (failure) throw failure;
    const { hash, line } = seal(previous, entry);
    try {
      appendFileSync(descriptor, line);
    } catch (error) {
      failure = error;
      throw error;
    }
    previous = hash;
  };
  return {
    journal: (id) => ({
      record: (event) => append({ ...id, ...event }),
      store: (value) => storeTranscript(dir, value),
    }),
    close: () => closeSync(descriptor),
  };
}

/** Cuts off a torn last line, or gives a whole one the newline that it lost. */
function repairTail(descriptor: number, torn: boolean): void {
  const { size } = fstatSync(descriptor);
  const byte = Buffer.alloc(1);
  let end = size;
  while (end > 0 && readSync(descriptor, byte, 0, 1, end - 1) && byte[0] !== 0x0a) end--;
  if (torn) ftruncateSync(descriptor, end);
  else if (end < size) appendFileSync(descriptor, "\n");
}
