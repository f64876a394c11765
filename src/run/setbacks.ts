import type { Halt } from "../actor/types.js";
import type { Ending } from "../arms/types.js";
import type { CallFault } from "../ledger/events.js";
import { stop } from "./halt.js";

export interface Setback {
  readonly task: string;
  readonly halt: Halt;
}

/** What one task's text can bring about while the server is well: a content filter, a crash, a reply without end. */
const PERHAPS_THE_TASK: readonly (CallFault | undefined)[] = ["rejected", "server_error", "timeout"];
const NAMED_TASKS = 3;

/**
 * Tells a server that fails on one task from one that fails on all. Given how each episode ends, it gives a halt to
 * stop for: when calls have failed on two tasks with nothing settled in between, and for any other halt at once.
 */
export function watchSetbacks(): (task: string, result: Ending | Halt) => Halt | null {
  const failing = new Set<string>();
  return (task, result) => {
    if (result.kind === "halt")
      return failing.add(task).size > 1 || !PERHAPS_THE_TASK.includes(result.fault) ? result : null;
    failing.clear();
    return null;
  };
}

/** Why a run is unfinished that has settled all but these episodes. */
export function haltAt(setbacks: readonly Setback[]): Halt | null {
  const [first] = setbacks;
  if (!first) return null;
  const tasks = [...new Set(setbacks.map(({ task }) => task))];
  const more = tasks.length > NAMED_TASKS ? ` and ${tasks.length - NAMED_TASKS} more` : "";
  const reason = `only ${tasks.slice(0, NAMED_TASKS).join(", ")}${more} could not be settled: ${first.halt.reason}`;
  return stop(reason);
}
