import type { Vocabulary } from "../actor/dialects/types.js";
import { fingerprint } from "../config/hash.js";
import type { Action } from "../graph/types.js";
import type { Completed } from "./steps.js";

/** Where an episode stands, as far as its receipts tell. */
export interface Progress {
  /** The latest successful write of each file. */
  readonly files: Readonly<Record<string, Action>>;
  /** The result of the check, if it has run since the last possible write. */
  readonly check: "passed" | "failed" | null;
  /** Anything may have been written. A check before that says nothing about an answer. */
  readonly touched: boolean;
  /** Some other command has run since the latest write, so `files` may not be the whole story. */
  readonly improvised: boolean;
  /** How many answers have failed the check. */
  readonly failures: number;
  /** Fingerprints of the `files` that failed it. */
  readonly rejected: readonly string[];
  readonly latest: Completed | null;
}

export const START: Progress = {
  files: {},
  check: null,
  touched: false,
  improvised: false,
  failures: 0,
  rejected: [],
  latest: null,
};

export function advance(before: Progress, latest: Completed): Progress {
  const { action, effect, receipt } = latest;
  const progress = { ...before, latest };
  if (effect.kind === "write") {
    const files = receipt.exit === 0 ? { ...before.files, [effect.path]: action } : before.files;
    return { ...progress, files, check: null, touched: true, improvised: before.improvised && receipt.exit !== 0 };
  }
  // Any other command may have changed any file, so what failed before it might pass now.
  if (effect.kind === "other") return { ...progress, check: null, touched: true, improvised: true, rejected: [] };
  if (!before.touched) return progress;
  if (receipt.exit === 0) return { ...progress, check: "passed" };
  const failures = before.failures + (before.check === "failed" ? 0 : 1);
  return { ...progress, check: "failed", failures, rejected: [...before.rejected, fingerprint(before.files)] };
}

/** The latest action failed. */
export function stumbled({ latest }: Progress): boolean {
  return latest !== null && latest.receipt.exit !== 0;
}

/** The actions would only bring back files that have failed the check, or do again what has just been done. */
export function repeats(progress: Progress, actions: readonly Action[], adapter: Vocabulary): boolean {
  const files = { ...progress.files };
  let checks = false;
  for (const action of actions) {
    const effect = adapter.effectOf(action);
    if (effect.kind === "other") return false;
    if (effect.kind === "write") files[effect.path] = action;
    else checks = true;
  }
  if (actions.length === 0 || !progress.touched) return false;
  if (progress.rejected.includes(fingerprint(files))) return true;
  if (fingerprint(files) !== fingerprint(progress.files)) return false;
  return progress.check !== null || (!checks && progress.latest?.effect.kind === "write");
}
