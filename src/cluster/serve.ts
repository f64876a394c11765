import { once } from "node:events";
import { Worker } from "bullmq";
import { openActor } from "../actor/open.js";
import type { Halt } from "../actor/types.js";
import { messageOf } from "../config/errors.js";
import { type Interrupts, stop } from "../run/halt.js";
import type { Prepared } from "../run/prepare.js";
import { startHost } from "../run/session.js";
import type { QueueAddress } from "./address.js";
import { openLine, type Wires } from "./line.js";
import { player } from "./play.js";
import { PREFIX, type Timing, timingOf } from "./protocol.js";
import { briefly, RETRY_MS, TIMEOUTS } from "./redis.js";

export interface Shift extends Interrupts {
  readonly run: string;
  readonly worker: string;
  readonly address: QueueAddress;
  readonly wires: Wires;
  readonly concurrency: number;
  onUsage(tokens: number): void;
  onEnd(): void;
}

/** Runs the jobs of one run until it is over or the worker is interrupted. Gives the fault that ended it sooner. */
export async function serve(prepared: Prepared, shift: Shift): Promise<Halt | null> {
  const timing = timingOf(prepared.settings.lease);
  const closers: (() => Promise<void>)[] = [];
  try {
    const host = await startHost(prepared);
    closers.push(() => host.close());
    const { actor, close } = await openActor(prepared.profile);
    closers.push(close);
    const line = await openLine(shift.wires, { ...shift, timing }).catch(() => null);
    if (!line) return null;
    closers.push(line.close);

    const halted = new AbortController();
    const onHalt = (halt: Halt): void => {
      if (!halted.signal.aborted) line.tell({ type: "stop", halt });
      halted.abort(halt);
    };
    const errors: unknown[] = [];
    const play = player({ prepared, rig: { host, actor, onUsage: shift.onUsage }, line, onHalt, onEnd: shift.onEnd });
    const work = (data: unknown): Promise<void> =>
      play(data).catch((error: unknown) => {
        errors.push(error);
        onHalt(stop(messageOf(error)));
      });
    await takeJobs(
      shift,
      timing,
      work,
      AbortSignal.any([line.over, halted.signal, ...(shift.drain ? [shift.drain] : [])]),
    );
    if (errors.length > 0) throw errors[0];
    return halted.signal.aborted ? halted.signal.reason : null;
  } finally {
    for (const closer of closers.reverse()) await closer();
  }
}

/** A job always completes. BullMQ's part is to hand each to one worker, and to hand on those of a dead one. */
async function takeJobs(
  { run, address, concurrency }: Shift,
  { lease }: Timing,
  work: (data: unknown) => Promise<void>,
  enough: AbortSignal,
): Promise<void> {
  if (enough.aborted) return;
  const underWay = new Set<Promise<void>>();
  const process = async ({ data }: { data: unknown }): Promise<void> => {
    if (enough.aborted) return;
    const job = work(data);
    underWay.add(job);
    await job.finally(() => underWay.delete(job));
  };
  // BullMQ may be reconnecting when it is closed, and that connection would keep the process alive.
  const retryStrategy = (): number | null => (worker.closing ? null : RETRY_MS);
  const worker = new Worker(run, process, {
    connection: { ...address.options, ...TIMEOUTS, maxRetriesPerRequest: null, retryStrategy },
    prefix: PREFIX,
    concurrency,
    lockDuration: lease,
    stalledInterval: Math.ceil(lease / 3),
    runRetryDelay: RETRY_MS,
    drainDelay: RETRY_MS / 1000,
    autorun: false,
  });
  // The line notices an outage, and a lost lock is the coordinator's to judge.
  worker.on("error", () => {});
  const running = worker.run();
  await Promise.race([once(enough, "abort"), running]);
  await worker.pause(true);
  await Promise.all(underWay);
  // Until BullMQ has noted that a job is complete, no other worker can be given its episode.
  await briefly(running);
  // Without force, closing waits for a Redis that may never come back.
  await briefly(worker.close(true));
}
