import type { CallFault, Usage } from "../ledger/events.js";

export interface ToolCall {
  readonly id: string;
  readonly type: "function";
  /** `arguments` is JSON text, or what the model wrote in its place. */
  readonly function: { readonly name: string; readonly arguments: string };
}

export interface Tool {
  readonly type: "function";
  readonly function: {
    readonly name: string;
    readonly description?: string;
    readonly strict?: boolean | null;
    readonly parameters?: { readonly properties?: object; readonly required?: readonly string[]; type?: string };
  };
}

export interface AssistantMessage {
  readonly role: "assistant";
  /** The final part only: thinking is never left in here. */
  readonly content: string | null;
  readonly tool_calls?: readonly ToolCall[];
  /** Thinking, under the name that the server gave it. */
  readonly reasoning?: string;
  readonly reasoning_content?: string;
}

/** Parts that hmm does not know pass through. */
export type Part =
  | { readonly type: "text"; readonly text: string }
  | { readonly type: "image_url"; readonly image_url: { readonly url: string } }
  | { readonly type: string; readonly [field: string]: unknown };

export type Content = string | readonly Part[];

/** A reply as a host sends it back, which may be in parts. */
export type PastReply = Omit<AssistantMessage, "content"> & { readonly content: Content | null };

export type Message =
  | { readonly role: "system" | "developer" | "user"; readonly content: Content }
  | { readonly role: "tool"; readonly tool_call_id: string; readonly content: Content }
  | PastReply;

/** A Chat Completions body. Fields that hmm does not know pass through. */
export interface ChatRequest {
  readonly messages: readonly Message[];
  readonly tools?: readonly Tool[];
  readonly stop?: readonly string[];
  readonly [field: string]: unknown;
}

export interface Answered {
  readonly kind: "answered";
  readonly message: AssistantMessage;
  readonly usage: Usage | null;
  /** The reply hit the output cap. */
  readonly cutOff: boolean;
  /** What the server tells of itself. */
  readonly server: { readonly model: string | null; readonly version: string | null };
}

export interface Failed {
  readonly kind: "failed";
  readonly fault: CallFault;
  /** One line: the cause, and what to do about it. */
  readonly reason: string;
  /** Zero when the request was refused before generation; null when unknown. */
  readonly usage: Usage | null;
  readonly retryAfterMs: number | null;
}

export type Reply = Answered | Failed;

/** Makes exactly one physical request. A failure is data; retries belong to the meter. */
export type Actor = (
  request: ChatRequest,
  options: { readonly signal: AbortSignal; readonly onChunk?: (chunk: unknown) => void },
) => Promise<Reply>;

/** The episode cannot go on for a reason that is not the arm's: it is abandoned, and the run stops resumably. */
export interface Halt {
  readonly kind: "halt";
  readonly reason: string;
  /** The user's set-up is wrong (address, key, model, server flag), as opposed to an outage or interruption. */
  readonly wrongSetup: boolean;
  /** How the last call failed, where a call is the cause. */
  readonly fault?: CallFault;
}

export interface OpenActor {
  readonly actor: Actor;
  close(): Promise<void>;
}
