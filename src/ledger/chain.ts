import { fingerprint, sha256 } from "../config/hash.js";
import type { Manifest } from "./manifest.js";

const OPENING = '{"seal":"';
const HASH_END = OPENING.length + 64;

/** A chain starts from the settings that it was written under, so that run.json cannot be edited afterwards. */
export function genesis({ experiment, arms }: Manifest, chain: string): string {
  const arm = arms[armOfChain(chain)];
  return fingerprint({
    chain,
    experiment,
    control: arm?.control,
    settings: arm?.settings,
    development: arm?.development,
  });
}

/** A chain is named for its arm. Further writers of one arm add a suffix after a dot. */
export function armOfChain(chain: string): string {
  return chain.split(".")[0] ?? chain;
}

/** Names an episode among those of its arm. */
export function episodeKey({ task, repeat }: { readonly task: string; readonly repeat: number }): string {
  return `${repeat} ${task}`;
}

/** A line is a JSON object whose first field hashes the previous hash and the rest of the line's own bytes. */
export function seal(previous: string, entry: object): { hash: string; line: string } {
  const rest = `",${JSON.stringify(entry).slice(1)}`;
  const hash = sha256(previous + rest);
  return { hash, line: `${OPENING}${hash}${rest}\n` };
}

/** The hash that a line claims, and whether it follows from `previous`. */
export function unseal(previous: string, line: string): { hash: string; follows: boolean } {
  const hash = line.slice(OPENING.length, HASH_END);
  return { hash, follows: line.startsWith(OPENING) && sha256(previous + line.slice(HASH_END)) === hash };
}
