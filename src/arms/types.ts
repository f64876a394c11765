import type { Meter } from "../actor/meter.js";
import type { AssistantMessage, ChatRequest, Halt } from "../actor/types.js";
import type { Receipt } from "../graph/types.js";
import type { Units } from "../graph/view.js";
import type { Outcome } from "../ledger/events.js";
import type { Journal } from "../ledger/writer.js";
import type { HostAdapter } from "./adapter.js";

/** Stands between the host and the actor for the length of one episode. */
export interface Arm {
  next(request: ChatRequest): Promise<Step>;
  /** The host reports on each tool call of a reply, in order, before its next request. */
  observe(id: string, receipt: Receipt): void;
}

export type Step = Answer | Ending | Halt;

/** A reply for the host. One without tool calls ends the episode, unless it has a `reminder` to send back. */
export interface Answer {
  readonly kind: "reply";
  readonly message: AssistantMessage;
  readonly malformed?: boolean;
  readonly reminder?: string;
}

export interface Ending {
  readonly kind: "end";
  readonly outcome: Outcome;
}

/** What an episode lends to its arm. The meter is the only way to the actor. */
export interface ArmContext {
  readonly meter: Meter;
  readonly journal: Journal;
  readonly adapter: HostAdapter;
  readonly actor: {
    readonly dialect: "tools" | "text";
    readonly thinks: boolean;
    readonly grammar?: boolean;
    readonly coordinates?: Units;
  };
  /** An everyday conversation, not a task: the arm adds no system text or example, and rewrites no history. */
  readonly openEnded?: boolean;
}

/** The default export of a user's arm module. It wraps the arm that the module names as its `base`. */
export type ArmModule = (base: Arm, context: ArmContext) => Arm;
