import type { IncomingHttpHeaders } from "node:http";
import type { AssistantMessage, ChatRequest } from "../actor/types.js";
import type { Usage } from "../ledger/events.js";
import type { ApiError } from "./errors.js";
import type { Outlet } from "./outlet.js";

/** One request of a host, in Chat Completions terms whichever API it came by, and the means to answer it. */
export interface Exchange {
  readonly request: ChatRequest;
  /** The client's own bytes. Null when the request is a translation. */
  readonly bytes: Buffer | null;
  readonly headers: IncomingHttpHeaders;
  readonly outlet: Outlet;
  readonly writer: ReplyWriter;
}

export type TextField = "content" | "reasoning" | "reasoning_content";

export interface Finished {
  readonly message: AssistantMessage;
  readonly usage: Usage;
  readonly cutOff: boolean;
}

/** Writes a reply in the client's API, streamed or not as the client asked. */
export interface ReplyWriter {
  /** Text that may be shown before the reply is whole. */
  text(field: TextField, piece: string): void;
  /** Shows that the reply is still to come. */
  pulse(): void;
  finish(reply: Finished): void;
  fail(error: ApiError): void;
}
