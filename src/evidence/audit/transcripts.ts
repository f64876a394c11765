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

type Names = (transcript: unknown) => string[];

/** Checks each text that the ledger names against its hash, once. A run may be published without them. */
export function auditTranscripts(dir: string): TranscriptAudit {
  const [found, missing] = [new Set<string>(), new Set<string>()];
  const present = existsSync(join(dir, "transcripts"));
  const read = (hash: string) => (present ? readTranscript(dir, hash) : ({ kind: "missing" } as const));
  /** The first altered text among these, and among those that they name in turn: messages, and their images. */
  const firstAltered = (hashes: readonly string[], [names, ...deeper]: readonly Names[]): string | null => {
    for (const hash of hashes) {
      if (found.has(hash) || missing.has(hash)) continue;
      const transcript = read(hash);
      if (transcript.kind === "altered") return hash;
      (transcript.kind === "found" ? found : missing).add(hash);
      const inner = names && transcript.kind === "found" && firstAltered(names(transcript.value), deeper);
      if (inner) return inner;
    }
    return null;
  };
  const inspect = ({ file, events }: Attempt): Damage | null => {
    for (const event of events) {
      const hash = firstAltered(namedBy(event), event.type === "call" ? [messagesOf, imagesOf] : []);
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
  if (event.type === "trial") return [event.command, event.output];
  if (event.type === "checkpoint" || event.type === "snapshot") return [event.state];
  if (event.type !== "graph") return [];
  return event.nodes.flatMap(({ args, guard }) => {
    return guard.kind === "exit" ? [args] : [args, guard.kind === "unchanged" ? guard.seen : guard.text];
  });
}

/** The tools are stored apart too, like one more message. */
function messagesOf(body: unknown): string[] {
  return isRecord(body) ? [body.messages, body.tools].flat().filter((it) => typeof it === "string") : [];
}

function imagesOf(message: unknown): string[] {
  const parts: unknown[] = isRecord(message) && Array.isArray(message.content) ? message.content : [];
  return parts.flatMap((part) => (isRecord(part) && part.type === "stored" ? [String(part.hash)] : []));
}
