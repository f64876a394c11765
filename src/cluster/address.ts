import type { RedisOptions } from "ioredis";
import { UsageError } from "../config/errors.js";

export interface QueueAddress {
  /** Without the user and the password. */
  readonly shown: string;
  readonly options: RedisOptions;
}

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
