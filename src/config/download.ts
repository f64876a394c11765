import { createHash } from "node:crypto";
import { createReadStream, createWriteStream } from "node:fs";
import { mkdir, rename, rm } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { messageOf } from "./errors.js";

export function download(url: string, path: string, pinned: string | null): Promise<void> {
  return obtain(path, pinned, async (file) => {
    const [{ fetch }, { dispatcherFor }] = await Promise.all([import("undici"), import("./dispatcher.js")]);
    const response = await fetch(url, { dispatcher: dispatcherFor(url) });
    if (!response.ok || !response.body) throw new Error(`HTTP ${response.status}`);
    await pipeline(response.body, createWriteStream(file));
  });
}

/** `path` ends in the wheel's own file name. Nothing is installed, and none of the package's code runs. */
export function downloadWheel(requirement: string, path: string, pinned: string): Promise<void> {
  return obtain(path, pinned, async (file) => {
    const { execa } = await import("execa");
    const args = ["-m", "pip", "download", "--no-deps", "--only-binary", ":all:", requirement];
    const { failed, stderr, shortMessage } = await execa("python3", args, { cwd: dirname(file), reject: false });
    if (failed) throw new Error(stderr?.split("\n").findLast((line) => /ERROR|No module/.test(line)) ?? shortMessage);
  });
}

/** `path` appears only once it is whole and, where a hash is pinned, right. */
async function obtain(path: string, pinned: string | null, fetchTo: (file: string) => Promise<void>): Promise<void> {
  const file = join(`${path}.${process.pid}.tmp`, basename(path));
  await mkdir(dirname(file), { recursive: true });
  try {
    await fetchTo(file);
    if (pinned && (await hashFile(file)) !== pinned) throw new Error(`its sha256 is not ${pinned}`);
    await rename(file, path);
  } catch (error) {
    throw new Error(messageOf(error instanceof Error ? (error.cause ?? error) : error));
  } finally {
    await rm(dirname(file), { recursive: true, force: true });
  }
}

export async function hashFile(path: string): Promise<string> {
  const hash = createHash("sha256");
  await pipeline(createReadStream(path, { highWaterMark: 1 << 20 }), hash);
  return hash.digest("hex");
}
