import { homedir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

/** A file that ships with hmm, such as `packaged("configs", "arms")`. */
export function packaged(...parts: string[]): string {
  return join(fileURLToPath(new URL("../../", import.meta.url)), ...parts);
}

/** Downloads and converted models: whatever can be made again. */
export function cached(...parts: string[]): string {
  return join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "hmm", ...parts);
}

/** What hmm remembers for this user across run directories. */
export function remembered(...parts: string[]): string {
  return join(process.env.XDG_STATE_HOME || join(homedir(), ".local", "state"), "hmm", ...parts);
}
