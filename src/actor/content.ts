import type { ChatRequest, Content, Message, Part } from "./types.js";

export const OBSERVE_TEXT = "add --observe text, or serve a model that can see";

/** The words of a message, without its images or other parts. */
export function textOf(content: Content | null | undefined): string {
  return partsOf(content ?? "")
    .filter(isText)
    .map(({ text }) => text)
    .join("\n");
}

export function mapText(content: Content, change: (text: string) => string): Content {
  if (typeof content === "string") return change(content);
  return content.map((part) => (isText(part) ? { ...part, text: change(part.text) } : part));
}

/** Several chat templates insist that user and assistant alternate. */
export function joinTurns(messages: readonly Message[]): Message[] {
  const turns: Message[] = [];
  for (const message of messages) {
    const before = turns.at(-1);
    if (before?.role !== "user" || message.role !== "user") turns.push(message);
    else turns[turns.length - 1] = { role: "user", content: joined(before.content, message.content) };
  }
  return turns;
}

/** Plain text stays plain, since not every server takes parts. */
export function joined(first: Content, second: Content): Content {
  if (typeof first === "string" && typeof second === "string") return `${first}\n${second}`;
  return [...partsOf(first), ...partsOf(second)];
}

export function partsOf(content: Content): readonly Part[] {
  return typeof content === "string" ? [{ type: "text", text: content }] : content;
}

export function isText(part: Part): part is Extract<Part, { type: "text" }> {
  return part.type === "text";
}

export function isAllText({ messages }: ChatRequest): boolean {
  return messages.every(({ content }) => !Array.isArray(content) || content.every((part) => part?.type === "text"));
}
