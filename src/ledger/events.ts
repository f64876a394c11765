import { z } from "zod";

const count = z.int().nonnegative();
/** A sha256. Texts appear in the ledger only as the name of their file in transcripts/. */
const hash = z.string().length(64);

/** The server's counts. `cached` is part of `input` and `reasoning` part of `output`; null is unknown. */
const usage = z.object({ input: count, output: count, cached: count.nullable(), reasoning: count.nullable() });
/** `reward` is what a page paid, before its discount for time. Only 1 passes. */
const score = z.object({ passed: count, total: z.int().positive(), reward: z.number().optional() });

const PURPOSES = ["act", "repair", "close", "select", "side"] as const;
export const OUTCOMES = [
  "done",
  "repair_budget",
  "repeated",
  "step_limit",
  "time_limit",
  "overflow",
  "malformed",
  "unfinished",
] as const;

const callFault = z.enum([
  "unreachable",
  "rejected",
  "rate_limited",
  "server_error",
  "timeout",
  "interrupted",
  "overflow",
  "unparsed_tools",
  "prompt_dropped",
]);
const fallback = z.enum(["guard_false", "guard_unknown", "open_arguments", "exhausted", "abstained", "step_cap"]);
const graphFault = z.enum(["unreadable", "unknown_tool", "bad_predecessor", "too_large", "not_last"]);

const node = z.object({
  tool: z.string(),
  args: hash,
  after: z.int().min(-1),
  guard: z.discriminatedUnion("kind", [
    z.object({ kind: z.literal("exit"), code: z.int(), not: z.boolean() }),
    z.object({ kind: z.enum(["contains", "equals"]), text: hash, not: z.boolean() }),
    z.object({ kind: z.literal("unchanged"), seen: hash, units: z.enum(["pixels", "thousandths"]).optional() }),
  ]),
});

const commit = z.string().regex(/^[0-9a-f]{40,64}$/);
/** Each requirement of a specification is one issue. `check` is the command that verifies a closed one. */
const issue = z.object({ state: z.enum(["open", "closed", "reopened"]), check: hash.nullable() });
/** A snapshot on the hidden tests: those that the one before it passed and it fails, and verified claims that they refute. */
const grade = z.object({ passed: count, total: z.int().positive(), broken: count, refuted: count });

/** What only `hmm loop` writes. */
const loopEvents = [
  /** A role begins. Requests and actions are numbered afresh, and calls go on. */
  z.object({ type: z.literal("turn"), loop: count, role: z.enum(["planner", "developer", "qa"]) }),
  /** All that resuming needs. */
  z.object({ type: z.literal("checkpoint"), state: hash }),
  /** hmm ran a check by itself, on a fresh copy of the commit. */
  z.object({
    type: z.literal("trial"),
    commit,
    command: hash,
    result: z.enum(["passed", "failed", "edits", "vacuous"]),
    output: hash,
  }),
  /** Ends a loop, and is a checkpoint too. A condition without QA has no issues. */
  z.object({ type: z.literal("snapshot"), loop: count, commit, issues: z.array(issue), state: hash }),
  /** Why the loops ended, which one's snapshot is the result, and on a benchmark the grade of each. */
  z.object({
    type: z.literal("verdict"),
    reason: z.enum(["verified", "stalled", "loops", "budget"]),
    best: count.nullable(),
    grades: z.array(grade),
  }),
] as const;

/** Requests (the host's, to the arm), calls and actions are each numbered from 1 within an attempt. */
export const eventSchema = z.discriminatedUnion("type", [
  /** `continues` takes up a project that had stopped, with more loops or tokens. */
  z.object({ type: z.literal("start"), at: z.string(), continues: z.literal(true).optional() }),
  ...loopEvents,
  /** Written before the call is sent. `bound` is the most that it can cost, where that is known. */
  z.object({
    type: z.literal("call"),
    call: count,
    request: count,
    purpose: z.enum(PURPOSES),
    bound: count.nullable(),
    body: hash,
  }),
  z.object({
    type: z.literal("reply"),
    call: count,
    fault: callFault.nullable(),
    usage: usage.nullable(),
    cut_off: z.boolean(),
    ms: count,
    message: hash.nullable(),
  }),
  /** How a reply was read. No actions, and not malformed, means that the actor ended the episode. */
  z.object({ type: z.literal("decision"), call: count, actions: z.array(count), malformed: z.boolean() }),
  /** `root` is the action that the nodes hang from. A graph replaces the one before it. */
  z.object({ type: z.literal("graph"), hash, call: count, root: count, nodes: z.array(node) }),
  z.object({ type: z.literal("graph_dropped"), call: count, reason: graphFault }),
  /** Why a live graph did not answer a request. The graph is spent. */
  z.object({ type: z.literal("fallback"), request: count, reason: fallback }),
  /** Written before the action is released. `action` is null for `done`; `selector` is the call that picked it. */
  z.object({
    type: z.literal("substitution"),
    request: count,
    graph: hash,
    node: count,
    action: count.nullable(),
    selector: count.nullable(),
  }),
  /** A step that is no substitution: the harness chose it, or the graph did and the actor was called all the same. */
  z.object({ type: z.literal("supplied"), request: count, by: z.enum(["harness", "graph"]), action: count.nullable() }),
  z.object({
    type: z.literal("receipt"),
    action: count,
    /** Null when the host has no such tool, since the name is then the model's own text. */
    tool: z.string().nullable(),
    args: hash,
    effect: z.enum(["write", "check", "other"]),
    exit: z.int().nullable(),
    output: hash,
    partial: z.boolean(),
    /** What a page showed afterwards. */
    view: hash.optional(),
  }),
  z.object({
    type: z.literal("certificate"),
    request: count,
    graph: hash,
    node: count,
    call: count,
    predecessor: hash,
    args: hash,
    receipt: hash.nullable(),
  }),
  /** Settles the episode, for good. An attempt that lacks this event is abandoned. */
  z.object({ type: z.literal("end"), outcome: z.enum(OUTCOMES), score: score.nullable(), ms: count }),
]);

/** Every line names the attempt that it belongs to. Repeats and attempts are numbered from 1. */
export const attemptSchema = z.object({
  arm: z.string(),
  task: z.string(),
  repeat: count,
  attempt: count,
  role: z.string().optional(),
});

export type Event = z.infer<typeof eventSchema>;
export type EventOf<Type extends Event["type"]> = Extract<Event, { type: Type }>;
export type AttemptId = z.infer<typeof attemptSchema>;
export type Usage = z.infer<typeof usage>;
export type Score = z.infer<typeof score>;
export type Purpose = (typeof PURPOSES)[number];
export type Outcome = (typeof OUTCOMES)[number];
export type CallFault = z.infer<typeof callFault>;
export type Fallback = z.infer<typeof fallback>;
export type GraphFault = z.infer<typeof graphFault>;
export type NodeRecord = z.infer<typeof node>;
export type Grade = z.infer<typeof grade>;
