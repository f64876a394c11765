import { setTimeout as sleep } from "node:timers/promises";
import { Redis } from "ioredis";
import { messageOf, UsageError } from "../config/errors.js";
import type { QueueAddress } from "./address.js";
import { keysOf, RUNS } from "./protocol.js";

export const TIMEOUTS = { connectTimeout: 10_000, socketTimeout: 10_000, disconnectTimeout: 100 };
export const RETRY_MS = 250;
const CLEAN_UP_MS = 2000;

/** Connects, or says why not. Later the client reconnects by itself, and commands fail at once in the meantime. */
export async function connect({ shown, options }: QueueAddress): Promise<Redis> {
  const client = new Redis({
    ...options,
    ...TIMEOUTS,
    lazyConnect: true,
    enableOfflineQueue: false,
    maxRetriesPerRequest: 0,
    retryStrategy: () => RETRY_MS,
  });
  // A refused password or database is told only by an event.
  const failed = new Promise<never>((_, reject) => client.on("error", reject));
  try {
    await Promise.race([client.connect().then(() => tryOut(client)), failed]);
    return client;
  } catch (error) {
    client.disconnect();
    throw new UsageError(`cannot use the queue at ${shown} (${reasonOf(error)}): ${remedyFor(error)}`);
  }
}

/** ioredis words a lost connection in terms of its own options. */
export function reasonOf(error: unknown): string {
  const reason = messageOf(error) || String((error as NodeJS.ErrnoException).code);
  return /enableOfflineQueue|maxRetriesPerRequest/.test(reason) ? "no connection" : reason.replace(/\.$/, "");
}

/** Waits for a step of cleaning up, but not for a server that is gone. */
export async function briefly(step: Promise<unknown>): Promise<void> {
  await Promise.race([step.catch(() => null), sleep(CLEAN_UP_MS, null, { ref: false })]);
}

/** Changes nothing, and fails on an old server, a replica, a cluster, or a user without hmm's keys or channels. */
async function tryOut(client: Redis): Promise<void> {
  const { inbox, over } = keysOf("probe");
  await client.xadd(inbox, "NOMKSTREAM", "*", "report", "");
  await client.exists(inbox, RUNS);
  await client.publish(over, "");
}

function remedyFor(error: unknown): string {
  if (/AUTH|WRONGPASS/.test(reasonOf(error))) return "give the right password, in the address or in REDISCLI_AUTH";
  if (!(error instanceof Error && error.name === "ReplyError")) return "start Redis, or correct --queue";
  return "hmm needs a single, writable Redis 6.2 or later, or Valkey, and the keys and channels under hmm:";
}
