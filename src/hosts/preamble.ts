import { isText, partsOf, textOf } from "../actor/content.js";
import type { Message } from "../actor/types.js";

/** Drops a host's system text, and the notes that it puts around the task, so that the arm's own text takes its place. */
export function withoutPreamble(messages: readonly Message[], notes: RegExp | undefined): Message[] {
  const firstReply = messages.findIndex(({ role }) => role === "assistant");
  return messages.flatMap((message, at): Message[] => {
    if (message.role === "assistant" || message.role === "tool" || (firstReply >= 0 && at > firstReply))
      return [message];
    if (message.role !== "user") return [];
    const kept = partsOf(message.content).filter((part) => !(isText(part) && notes?.test(part.text)));
    return kept.length > 0 ? [{ ...message, content: kept.every(isText) ? textOf(kept) : kept }] : [];
  });
}
