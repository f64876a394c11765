import {
  createWriteStream,
  existsSync,
  mkdirSync,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
} from "node:fs";
import { dirname } from "node:path";
import { PassThrough } from "node:stream";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import { messageOf, UsageError } from "../config/errors.js";

/** Streams text to `path`. A file appears only once it is whole, so it may be the very one that is being read. */
export async function writeResults(path: string, text: AsyncIterable<string>): Promise<void> {
  const device = existsSync(path) && !statSync(path).isFile();
  const target = existsSync(path) && !device ? realpathSync(path) : path;
  const temporary = device ? null : `${target}.${process.pid}.tmp`;
  const discard = (): void => (temporary && existsSync(temporary) ? rmSync(temporary) : undefined);
  const interrupt = (signal: NodeJS.Signals): void => {
    discard();
    process.kill(process.pid, signal);
  };
  process.once("SIGINT", interrupt).once("SIGTERM", interrupt);
  try {
    mkdirSync(dirname(target), { recursive: true });
    const file = createWriteStream("", { fd: openSync(temporary ?? target, "w") });
    await pipeline(text, /\.gz$/i.test(path) ? createGzip() : new PassThrough(), file);
    if (temporary) renameSync(temporary, target);
  } catch (error) {
    discard();
    throw error instanceof Error && "errno" in error
      ? new UsageError(`cannot write ${path}: ${messageOf(error)}`)
      : error;
  } finally {
    process.off("SIGINT", interrupt).off("SIGTERM", interrupt);
  }
}
