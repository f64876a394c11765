import type { Halt } from "../actor/types.js";
import { UsageError } from "../config/errors.js";
import type { Interrupts } from "../run/halt.js";
import { remark } from "../terminal/text.js";

/** The first Ctrl-C lets the work under way finish. A second one, or SIGTERM, abandons it. A third ends hmm at once. */
export function onInterrupt(note: (text: string) => void): Interrupts {
  const [drain, abort] = [new AbortController(), new AbortController()];
  process.once("SIGTERM", () => abort.abort());
  process.once("SIGINT", () => {
    process.once("SIGINT", () => abort.abort());
    note("Finishing the episodes under way. Press Ctrl-C again to abandon them.");
    drain.abort();
  });
  return { drain: drain.signal, abort: abort.signal };
}

/** A wrong set-up is a wrong call. Any other halt leaves unfinished work, which the same command takes up again. */
export function reportHalt({ reason, wrongSetup }: Halt, where: string, dir: string): void {
  if (wrongSetup) throw new UsageError(reason);
  remark(`${where}: ${reason}\nThe same command resumes ${dir}.`);
  process.exitCode = 1;
}
