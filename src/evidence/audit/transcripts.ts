import { existsSync } from "node:fs";
import { join } from "node:path";
import { isRecord } from "../../config/objects.js";
import type { Event } from "../../ledger/events.js";
import type { Attempt, Damage } from "../../ledger/reader.js";
import { readTranscript } from "../../ledger/transcripts.js";
import type { Inspector } from "../run.js";

export interface TranscriptAudit extends Inspector {
  /** The hashes that the ledger names, by whether a file for them was there. */
  readonly found: ReadonlySet<string>;
  readonly missing: ReadonlySet<string>;
}

/** Checks each text that the ledger names against its hash, once. A run may be published without them. */
export function auditTranscripts(dir: string): TranscriptAudit {
  const [found, missing] = [new Set<string>(), new Set<string>()];
  const present = existsSync(join(dir, "transcripts"));
  const read = (hash: string) => (present ? readTranscript(dir, hash) : ({ kind: "missing" } as const));
  /** The first altered text among these, and among the messages that a request's body names in turn. */
  const firstAltered = (hashes: readonly string[], isBody: boolean): string | null => {
    for (const hash of hashes) {
      if (found.has(hash) || missing.has(hash)) continue;
      const transcript = read(hash);
      if (transcript.kind === "altered") return hash;
      (transcript.kind === "found" ? found : missing).add(hash);
      const inner = isBody && transcript.kind === "found" && firstAltered(messagesOf(transcript.value), false);
      if (inner) return inner;
    }
    return null;
  };
  const inspect = ({ file, events }: Attempt): Damage | null => {
    for (const event of events) {
      const hash = firstAltered(namedBy(event), event.type === "call");
      if (hash) return { file, line: event.line, reason: `transcripts/${hash}.json has been altered` };
    }
    return null;
  };
  const texts = (hash: string): unknown => {
    const transcript = read(hash);
    return transcript.kind === "found" ? transcript.value : null;
  };
  return { found, missing, inspect, texts };
}

function namedBy(event: Event): string[] {
  if (event.type === "call") return [event.body];
  if (event.type === "reply") return event.message === null ? [] : [event.message];
  if (event.type === "receipt") return [event.args, event.output, ...(event.view ? [event.view] : [])];
  if (event.type !== "graph") return [];
  return event.nodes.flatMap(({ args, guard }) => {
    return guard.kind === "exit" ? [args] : [args, guard.kind === "unchanged" ? guard.seen : guard.text];
  });
}

function messagesOf(body: unknown): string[] {
  return isRecord(body) && Array.isArray(body.messages) ? body.messages.filter((it) => typeof it === "string") : [];
}
