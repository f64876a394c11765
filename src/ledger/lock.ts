import { once } from "node:events";
import { statSync } from "node:fs";
import { createServer } from "node:net";
import { UsageError } from "../config/errors.js";
import { sha256 } from "../config/hash.js";

/** One command at a time writes an arm of a directory, in whichever chain. */
export async function lockArm(dir: string, arm: string): Promise<() => void> {
  const release = await tryLock(dir, `arm ${arm}`);
  if (release) return release;
  throw new UsageError(`another hmm is running the arm ${arm} in ${dir}: wait for it, stop it, or use another --out`);
}

/**
 * Takes the lock `name` of a run directory and gives the function that releases it, or null if it is taken.
 * The lock is a name in Linux's abstract socket namespace, so the kernel releases it when its holder dies.
 */
export async function tryLock(dir: string, name: string): Promise<(() => void) | null> {
  const { dev, ino } = statSync(dir);
  const server = createServer((socket) => socket.destroy()).unref();
  try {
    // Node 20 pads a shorter name with zeros and later versions do not; at full length they agree.
    await once(server.listen(`\0hmm-${sha256(`${dev} ${ino} ${name}`)}`.padEnd(107, "-")), "listening");
    return () => void server.close();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EADDRINUSE") return null;
    throw error;
  }
}
