import { isDeepStrictEqual } from "node:util";
import type { Usage } from "../ledger/events.js";
import { isAllText, textOf } from "./content.js";
import { failed } from "./reply.js";
import type { ChatRequest, Failed, Message } from "./types.js";

export const RAISE_CONTEXT =
  "raise the server's context length (for Ollama, start it with OLLAMA_CONTEXT_LENGTH=32768)";

/** Contexts are seldom full at fewer tokens than this, so a shorter prompt must lose `CLEAR_LOSS` to raise the alarm. */
const FULL_CONTEXT = 1024;
const CLEAR_LOSS = 50;

/**
 * Ollama answers a prompt that is too long by dropping its front, so a verbose arm would look both cheaper and worse.
 * This watches the calls of one attempt for a count that does not follow a history which has only grown.
 */
export function watchForDrops(): (request: ChatRequest, usage: Usage | null) => Failed | null {
  let last: { request: ChatRequest; input: number } | null = null;
  // A server that reports one fixed count tells nothing by repeating it.
  let varies = false;
  return (request, usage) => {
    // What an image counts is the server's own affair.
    if (!usage || !isAllText(request)) return null;
    const before = last;
    last = { request, input: usage.input };
    if (!before) return null;
    const growth = usage.input - before.input;
    varies ||= growth !== 0;
    const added = addedMessages(before.request, request);
    if (added.length === 0) return null;
    const stalled = varies && fewestTokens(added) - growth > (usage.input >= FULL_CONTEXT ? 0 : CLEAR_LOSS);
    if (growth >= 0 && !stalled) return null;
    const counts = `the history grew, but its count went from ${before.input} to ${usage.input} tokens`;
    return failed("prompt_dropped", `the server drops part of long prompts (${counts}): ${RAISE_CONTEXT}`, usage);
  };
}

/** Empty unless `now` is `before` with more at its end, in which case its count must be higher. */
function addedMessages(before: ChatRequest, now: ChatRequest): readonly Message[] {
  if (!isDeepStrictEqual(before, { ...now, messages: now.messages.slice(0, before.messages.length) })) return [];
  const added = now.messages.slice(before.messages.length);
  // Chat templates show thinking, and its tags, only since the latest user message: a new one may shorten the prompt.
  const newTurn = before.messages.at(-1)?.role !== "user" && added.some(({ role }) => role === "user");
  return newTurn ? [] : added;
}

/** Half a token for each word is far below what any tokenizer needs. */
function fewestTokens(messages: readonly Message[]): number {
  const text = messages.map(({ content }) => textOf(content)).join(" ");
  return Math.floor((text.match(/\S+/g)?.length ?? 0) / 2);
}
