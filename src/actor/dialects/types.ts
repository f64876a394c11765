import type { Draft } from "../../graph/build.js";
import type { Action } from "../../graph/types.js";
import type { GraphFault } from "../../ledger/events.js";
import type { AssistantMessage, ChatRequest } from "../types.js";

/** Owns the syntax in which actions and graphs are asked for and read. Both sides of it speak in tool calls. */
export interface Dialect {
  encode(request: ChatRequest, ask: Ask): ChatRequest;
  decode(reply: { message: AssistantMessage; cutOff: boolean }, request: ChatRequest, ask: Ask): Reading;
}

/** How one call is put to the actor. */
export interface Ask {
  /** Used when the host brings no system message. */
  readonly system: string;
  /** A worked exchange: user and actor by turns. */
  readonly example: readonly string[];
  /** What a grammar holds the reply to. Without one, the actor writes freely. */
  readonly form?: Form;
  /** How a graph is described to the actor; null asks for none. */
  readonly plan: string | null;
  /** Stop strings are safe: vLLM matches them inside the reasoning too. */
  readonly mayStop: boolean;
  readonly stopAtPlanEnd: boolean;
  /** The check has passed, so any words at all will do as a final message. */
  readonly closing: boolean;
}

/** `script` is whatever the text dialect can say, without prose. `code` is one code block. */
export const FORMS = ["script", "code"] as const;
export type Form = (typeof FORMS)[number];

export interface Reading {
  /** What the host gets: ordinary tool calls, with no trace of a graph. */
  readonly message: AssistantMessage;
  /** What follows the last call. */
  readonly drafts: readonly Draft[];
  readonly dropped: readonly GraphFault[];
  readonly malformed: boolean;
}

/** What a host's actions mean. */
export interface Vocabulary {
  effectOf(action: Action): Effect;
  /** The declared check. Without one, the economies that need it are off. */
  readonly check: Action | null;
  /** The file that a bare code block is written to. */
  readonly answerFile: string;
}

/** `other` is a possible write to any file. */
export type Effect = { readonly kind: "write"; readonly path: string } | { readonly kind: "check" | "other" };
