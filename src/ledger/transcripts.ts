import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { writeWhole } from "../config/files.js";
import { canonical, sha256 } from "../config/hash.js";

export type Transcript = { kind: "found"; value: unknown } | { kind: "missing" | "altered" };

/** Stores a value once, as canonical JSON under its own fingerprint. */
export function storeTranscript(dir: string, value: unknown): string {
  const text = canonical(value);
  const hash = sha256(text);
  const path = pathOf(dir, hash);
  if (!existsSync(path)) writeWhole(path, text);
  return hash;
}

export function readTranscript(dir: string, hash: string): Transcript {
  const path = pathOf(dir, hash);
  if (!/^[0-9a-f]{64}$/.test(hash) || !existsSync(path)) return { kind: "missing" };
  const text = readFileSync(path, "utf8");
  return sha256(text) === hash ? { kind: "found", value: JSON.parse(text) } : { kind: "altered" };
}

function pathOf(dir: string, hash: string): string {
  return join(dir, "transcripts", `${hash}.json`);
}
