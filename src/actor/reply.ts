import type { CallFault, Usage } from "../ledger/events.js";
import type { ChatRequest, Failed } from "./types.js";

/** The cost of a request that was refused before generation. */
export const NO_TOKENS: Usage = { input: 0, output: 0, cached: 0, reasoning: 0 };

export function failed(fault: CallFault, reason: string, usage: Usage | null): Failed {
  return { kind: "failed", fault, reason, usage, retryAfterMs: null };
}

export function capOf(request: ChatRequest): number | null {
  const cap = request.max_completion_tokens ?? request.max_tokens;
  return typeof cap === "number" && cap > 0 ? cap : null;
}

/** Parts thinking from the answer. `opened` says that the prompt held the opening tag, as Qwen's templates do. */
export function splitThinking(text: string, opened: boolean): { thinking: string; answer: string } {
  const opening = /^\s*<think>/.exec(text)?.[0] ?? "";
  const body = text.slice(opening.length);
  // Without an opening tag, a closing tag before a quotation mark is taken for a string in the answer's code.
  const end = opening || opened ? body.indexOf("</think>") : body.search(/<\/think>(?!["'])/);
  if (end >= 0) return { thinking: body.slice(0, end).trim(), answer: body.slice(end + "</think>".length).trimStart() };
  return opening || opened ? { thinking: body.trim(), answer: "" } : { thinking: "", answer: text };
}

/** The value of JSON text, or undefined. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
