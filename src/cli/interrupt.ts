import type { Interrupts } from "../run/run.js";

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
