import type { EventOf } from "../../ledger/events.js";

/** The value that a hash names, or null where it is not at hand. */
export type Texts = (hash: string) => unknown;

/** What the audit knows of an attempt so far. */
export interface Trace {
  readonly texts: Texts;
  readonly calls: Map<number, { call: EventOf<"call">; reply: EventOf<"reply"> | null; actions: number[] | null }>;
  /** Requests that went to the actor, and those that a substitution answered. */
  readonly asked: Set<number>;
  readonly bypassed: Set<number>;
  /** The highest action released, those that have no receipt yet, and the latest receipt. */
  released: number;
  readonly running: Set<number>;
  last: EventOf<"receipt"> | null;
  /** The graph in force, with the action that each of its used nodes became. */
  live: { readonly graph: EventOf<"graph">; readonly used: Map<number, number | null> } | null;
  /** The substitution that awaits its certificate. */
  pending: {
    readonly substitution: EventOf<"substitution">;
    readonly graph: EventOf<"graph">;
    readonly predecessor: EventOf<"receipt">;
  } | null;
  certified: number;
  /** In a loop: the result of each check by commit and command, and whether the verdict is in. */
  readonly trials: Map<string, EventOf<"trial">["result"]>;
  judged: boolean;
}

export function emptyTrace(texts: Texts): Trace {
  return {
    texts,
    calls: new Map(),
    asked: new Set(),
    bypassed: new Set(),
    released: 0,
    running: new Set(),
    last: null,
    live: null,
    pending: null,
    certified: 0,
    trials: new Map(),
    judged: false,
  };
}

export function release(trace: Trace, action: number | null): string | null {
  if (action === null) return null;
  if (action !== trace.released + 1) return `action ${action} is released where ${trace.released + 1} is next`;
  trace.released = action;
  trace.running.add(action);
  return null;
}
