import { setTimeout as sleep } from "node:timers/promises";
import { Redis, type RedisOptions } from "ioredis";
import { messageOf, UsageError } from "../config/errors.js";

export interface QueueAddress {
  /** Without the user and the password. */
  readonly shown: string;
  readonly options: RedisOptions;
}

const TIMEOUT_MS = 10_000;

/** The password may come from REDISCLI_AUTH, as for redis-cli, which keeps it out of the list of processes. */
export function parseQueue(text: string): QueueAddress {
  try {
    const url = new URL(text);
    const { protocol, host, hostname, port, pathname, search, hash } = url;
    if (!["redis:", "rediss:"].includes(protocol) || !host || !/^\/?\d*$/.test(pathname) || search || hash)
      throw new TypeError("not a Redis address");
    const options = {
      host: hostname.replace(/^\[|\]$/g, ""),
      port: Number(port || 6379),
      db: Number(pathname.slice(1)),
      username: decodeURIComponent(url.username) || undefined,
      password: decodeURIComponent(url.password) || process.env.REDISCLI_AUTH || undefined,
      ...(protocol === "rediss:" && { tls: {} }),
    };
    return { shown: `${protocol}//${host}${pathname}`, options };
  } catch {
    // What cannot be parsed is not shown, since there is no telling which part of it is the password.
    throw new UsageError(
      "the queue's address is not of the form redis[s]://[[USER]:PASSWORD@]HOST[:PORT][/DB], with the password percent-encoded",
    );
  }
}

/** Connects, or says why not. Later the client reconnects by itself, and commands fail at once in the meantime. */
export async function connect({ shown, options }: QueueAddress, more: RedisOptions = {}): Promise<Redis> {
  const client = new Redis({
    ...options,
    lazyConnect: true,
    enableOfflineQueue: false,
    maxRetriesPerRequest: 0,
    connectTimeout: TIMEOUT_MS,
    socketTimeout: TIMEOUT_MS,
    retryStrategy: () => 250,
    ...more,
  });
  // A refused password or database is told only by an event.
  const failed = new Promise<never>((_, reject) => client.on("error", reject));
  try {
    await Promise.race([client.connect().then(() => client.ping()), failed]);
    return client;
  } catch (error) {
    client.disconnect();
    const reason = reasonOf(error);
    const fix = /AUTH|WRONGPASS/.test(reason)
      ? "give the right password, in the address or in REDISCLI_AUTH"
      : "start Redis, or correct --queue";
    throw new UsageError(`cannot use the queue at ${shown} (${reason}): ${fix}`);
  }
}

/** ioredis words a lost connection in terms of its own options. */
export function reasonOf(error: unknown): string {
  const reason = messageOf(error) || String((error as NodeJS.ErrnoException).code);
  return /enableOfflineQueue|maxRetriesPerRequest/.test(reason) ? "no connection" : reason.replace(/\.$/, "");
}

/** Waits for a step of cleaning up, but not for a server that is gone. */
export async function briefly(step: Promise<unknown>, ms = 2000): Promise<void> {
  await Promise.race([step.catch(() => null), sleep(ms, null, { ref: false })]);
}
