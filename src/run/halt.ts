import type { Halt } from "../actor/types.js";
import { isSystemError } from "../config/errors.js";

export interface Interrupts {
  /** Starts no more episodes, and lets those under way finish. */
  readonly drain?: AbortSignal;
  /** Abandons the episodes under way. */
  readonly abort?: AbortSignal;
}

export function reasonToStop({ drain, abort }: Interrupts, tokens: number, budget = Infinity): Halt | null {
  if (drain?.aborted || abort?.aborted) return stop("interrupted");
  return tokens >= budget ? stop(`the budget of ${budget} tokens is spent; raise --budget to go on`) : null;
}

/** A full disk, or a process that cannot start, is an outage like any other. */
export function asOutage(error: unknown): Halt {
  if (isSystemError(error)) return stop(error.message);
  throw error;
}

export function stop(reason: string): Halt {
  return { kind: "halt", reason, wrongSetup: false };
}
