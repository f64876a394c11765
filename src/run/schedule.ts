import pLimit from "p-limit";
import type { Halt } from "../actor/types.js";
import type { Ending } from "../arms/types.js";

/**
 * Works through the queue until it is empty or something says stop, and gives the first reason for stopping.
 * Whatever is under way by then runs to its end, so that stopping costs no evidence.
 */
export async function schedule<Job>(
  queue: readonly Job[],
  work: (job: Job) => Promise<Ending | Halt>,
  { concurrency, mustStop }: { concurrency: number; mustStop: () => Halt | null },
): Promise<Halt | null> {
  let halt: Halt | null = null;
  const errors: unknown[] = [];
  await pLimit(concurrency).map(queue, async (job) => {
    halt ??= mustStop();
    if (halt || errors.length > 0) return;
    try {
      const result = await work(job);
      if (result.kind === "halt") halt ??= result;
    } catch (error) {
      // A full disk, or a process that cannot start, is an outage like any other.
      if (error instanceof Error && "syscall" in error) halt ??= stop(error.message);
      else errors.push(error);
    }
  });
  if (errors.length > 0) throw errors[0];
  return halt;
}

export function stop(reason: string): Halt {
  return { kind: "halt", reason, wrongSetup: false };
}
