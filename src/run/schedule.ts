import pLimit from "p-limit";
import type { Halt } from "../actor/types.js";
import type { Ending } from "../arms/types.js";
import { asOutage } from "./halt.js";
import { haltAt, type Setback, watchSetbacks } from "./setbacks.js";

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
