import pLimit from "p-limit";
import type { Halt } from "../actor/types.js";
import type { Ending } from "../arms/types.js";
import { haltAt, type Setback, watchSetbacks } from "./setbacks.js";

export interface Interrupts {
  /** Starts no more episodes, and lets those under way finish. */
  readonly drain?: AbortSignal;
  /** Abandons the episodes under way. */
  readonly abort?: AbortSignal;
}

interface Rules {
  readonly concurrency: number;
  readonly mustStop: () => Halt | null;
  /** An earlier command has settled something. */
  readonly resumed?: boolean;
}

/**
 * Works through the queue until it is empty or something says stop, and gives the first reason for stopping.
 * Whatever is under way by then runs to its end, so that stopping costs no evidence.
 */
export async function schedule<Job extends { readonly task: string }>(
  queue: readonly Job[],
  work: (job: Job) => Promise<Ending | Halt>,
  { concurrency, mustStop, resumed }: Rules,
): Promise<Halt | null> {
  const fatalOf = watchSetbacks();
  const setbacks: Setback[] = [];
  const errors: unknown[] = [];
  let halt: Halt | null = null;
  let settled = false;
  await pLimit(concurrency).map(queue, async (job) => {
    halt ??= mustStop();
    if (halt || errors.length > 0) return;
    try {
      const result = await work(job).catch(asOutage);
      if (result.kind === "end") settled = true;
      else setbacks.push({ task: job.task, halt: result });
      halt ??= fatalOf(job.task, result);
    } catch (error) {
      errors.push(error);
    }
  });
  if (errors.length > 0) throw errors[0];
  const [first] = setbacks;
  return halt ?? (settled || resumed ? haltAt(setbacks) : (first?.halt ?? null));
}

export function reasonToStop({ drain, abort }: Interrupts, tokens: number, budget = Infinity): Halt | null {
  if (drain?.aborted || abort?.aborted) return stop("interrupted");
  return tokens >= budget ? stop(`the budget of ${budget} tokens is spent; raise --budget to go on`) : null;
}

/** A full disk, or a process that cannot start, is an outage like any other. */
export function asOutage(error: unknown): Halt {
  if (error instanceof Error && "syscall" in error) return stop(error.message);
  throw error;
}

export function stop(reason: string): Halt {
  return { kind: "halt", reason, wrongSetup: false };
}
