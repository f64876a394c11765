import type { EventOf, Fallback, GraphFault, Outcome } from "../ledger/events.js";

/** What a report says first. */
export interface Verdict {
  readonly tone: "pass" | "fail" | "open";
  readonly label: string;
  readonly sentence: string;
}

/** This table and those below put the ledger's codes into words. */
export const ENDINGS: Readonly<Record<Outcome, string>> = {
  done: "finished",
  repair_budget: "used up its repairs",
  repeated: "repeated an answer",
  step_limit: "hit the step limit",
  time_limit: "hit the time limit",
  overflow: "overflowed the context",
  malformed: "gave malformed replies",
  unfinished: "was left unfinished",
};

export const FALLBACKS: Readonly<Record<Fallback, string>> = {
  guard_false: "a guard was false",
  guard_unknown: "a guard could not be decided",
  open_arguments: "an argument was a placeholder",
  exhausted: "the graph had no further node",
  abstained: "the selector abstained",
  step_cap: "the cap on steps without a call was reached",
};

export const STOPS: Readonly<Record<EventOf<"verdict">["reason"], string>> = {
  verified: "every requirement is verified",
  stalled: "it made no progress",
  loops: "its loops are used up",
  budget: "its budget is spent",
};

export const GRAPH_FAULTS: Readonly<Record<GraphFault, string>> = {
  unreadable: "it was unreadable",
  unknown_tool: "it named an unknown tool",
  bad_predecessor: "a node had no valid predecessor",
  too_large: "it had too many nodes",
  not_last: "it did not hang from the reply's last action",
};
