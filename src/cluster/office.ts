import { Queue } from "bullmq";
import type { Redis } from "ioredis";
import { fingerprint } from "../config/hash.js";
import {
  type Answer,
  decode,
  type Holds,
  holdsSchema,
  type Job,
  keysOf,
  type Offer,
  PREFIX,
  type Report,
  RUNS,
  reportSchema,
  timingOf,
} from "./protocol.js";

export interface Mail {
  readonly id: string;
  readonly report: Report | null;
}

export interface Office {
  holds(): Promise<Holds>;
  /** Renews the offer, and all else that a restarted Redis may have lost. */
  announce(): Promise<void>;
  /** Waits briefly for reports. They come again until they have been answered. */
  receive(): Promise<Mail[]>;
  answer(mail: readonly Mail[], answers: readonly (Answer & { worker: string })[], holds: Holds): Promise<void>;
  /** Fills the queue if it is empty. A job that is already there, or with a worker, is not added twice. */
  supply(jobs: () => readonly Job[]): Promise<void>;
  recall(): Promise<void>;
  /** Tells the workers that the run is over. */
  withdraw(): Promise<void>;
  /** Deletes all that this run has in Redis, and what runs that were killed long ago have left. */
  clear(): Promise<void>;
}

export const MAIL_AT_ONCE = 256;
const WAIT_MS = 100;
const FORGOTTEN_MS = 7 * 86_400_000;

/** The coordinator's side of Redis. */
export function openOffice(client: Redis, run: string, offer: Offer): Office {
  const keys = keysOf(run);
  const queue = queueOf(client, run);
  const text = JSON.stringify(offer);
  const { lease } = timingOf(offer.settings.lease);
  return {
    holds: async () => decode(holdsSchema, await client.get(keys.holds)) ?? [],
    async announce() {
      // Only the coordinator makes the inbox, so that a late worker leaves nothing behind.
      const steps = client.multi().xadd(keys.inbox, "*", "report", "").set(keys.offer, text, "PX", lease);
      await all(steps.zadd(RUNS, "NX", offer.since, run));
    },
    async receive() {
      const [[, entries] = ["", []]] =
        (await client.xread("COUNT", MAIL_AT_ONCE, "BLOCK", WAIT_MS, "STREAMS", keys.inbox, "0")) ?? [];
      return entries.map(([id, [, report]]) => ({ id, report: decode(reportSchema, report) }));
    },
    async answer(mail, answers, holds) {
      const steps = client.multi().set(keys.holds, JSON.stringify(holds));
      for (const { worker, ...answer } of answers) steps.publish(keys.answers(worker), JSON.stringify(answer));
      await all(steps.xdel(keys.inbox, ...mail.map(({ id }) => id)));
    },
    async supply(jobs) {
      if ((await queue.getWaitingCount()) > 0) return;
      const opts = { removeOnComplete: true, removeOnFail: true };
      await queue.addBulk(
        jobs().map((data) => ({ name: "episode", data, opts: { ...opts, jobId: `e${fingerprint(data)}` } })),
      );
    },
    recall: () => queue.drain(),
    withdraw: () => all(client.multi().del(keys.offer).publish(keys.over, "")),
    async clear() {
      await erase(client, run);
      for (const old of await client.zrangebyscore(RUNS, 0, Date.now() - FORGOTTEN_MS)) {
        if (!(await client.exists(keysOf(old).offer))) await erase(client, old);
      }
    },
  };
}

function queueOf(connection: Redis, run: string): Queue<Job> {
  // An error that matters also fails a command.
  return new Queue<Job>(run, { connection, prefix: PREFIX, streams: { events: { maxLen: 100 } } }).on(
    "error",
    () => {},
  );
}

async function erase(client: Redis, run: string): Promise<void> {
  const { inbox, holds } = keysOf(run);
  await queueOf(client, run).obliterate({ force: true });
  await all(client.multi().del(inbox, holds).zrem(RUNS, run));
}

/** A transaction gives the errors of its commands as values. */
async function all(steps: ReturnType<Redis["multi"]>): Promise<void> {
  for (const [error] of (await steps.exec()) ?? []) if (error) throw error;
}
