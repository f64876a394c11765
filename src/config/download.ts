import { createHash } from "node:crypto";
import { createReadStream, createWriteStream } from "node:fs";
import { mkdir, rename, rm } from "node:fs/promises";
import { dirname } from "node:path";
import { pipeline } from "node:stream/promises";
import { messageOf } from "./errors.js";

/** Fetches `url` to `path`, which appears only once it is whole and, where a hash is pinned, right. */
export async function download(url: string, path: string, pinned: string | null): Promise<void> {
  const [{ fetch }, { dispatcherFor }] = await Promise.all([import("undici"), import("./dispatcher.js")]);
  const temporary = `${path}.${process.pid}.tmp`;
  await mkdir(dirname(path), { recursive: true });
  try {
    const response = await fetch(url, { dispatcher: dispatcherFor(url) });
    if (!response.ok || !response.body) throw new Error(`HTTP ${response.status}`);
    await pipeline(response.body, createWriteStream(temporary));
    if (pinned && (await hashFile(temporary)) !== pinned) throw new Error(`its sha256 is not ${pinned}`);
    await rename(temporary, path);
  } catch (error) {
    await rm(temporary, { force: true });
    throw new Error(messageOf(error instanceof Error ? (error.cause ?? error) : error));
  }
}

export async function hashFile(path: string): Promise<string> {
  const hash = createHash("sha256");
  await pipeline(createReadStream(path, { highWaterMark: 1 << 20 }), hash);
  return hash.digest("hex");
}
