import { z } from "zod";
import { isText, joined, textOf } from "../actor/content.js";
import type { Content, Message, Part, PastReply } from "../actor/types.js";
import { isRecord } from "../config/objects.js";
import { flatName } from "./responses-tools.js";

const part = z.discriminatedUnion("type", [
  z.object({ type: z.enum(["input_text", "output_text", "text"]), text: z.string() }),
  z.object({ type: z.literal("refusal"), refusal: z.string() }),
  z.object({ type: z.literal("input_image"), image_url: z.string(), detail: z.string().nullish() }),
  z.object({ type: z.literal("input_file"), file_data: z.string(), filename: z.string().nullish() }),
]);
const content = z.preprocess(
  (given) => (typeof given === "string" ? [{ type: "text", text: given }] : given),
  z.array(part),
);
const texts = z.array(z.object({ text: z.string() })).nullish();
const called = { call_id: z.string(), name: z.string(), namespace: z.string().nullish() };

const item = z.discriminatedUnion("type", [
  z.object({ type: z.literal("message"), role: z.enum(["system", "developer", "user", "assistant"]), content }),
  z.object({ type: z.literal("reasoning"), summary: texts, content: texts, encrypted_content: z.string().nullish() }),
  z.object({ type: z.literal("function_call"), ...called, arguments: z.string() }),
  z.object({ type: z.literal("custom_tool_call"), ...called, input: z.string() }),
  z.object({ type: z.enum(["function_call_output", "custom_tool_call_output"]), call_id: z.string(), output: content }),
]);

export const inputSchema = z.preprocess(
  (given) => (typeof given === "string" ? [{ role: "user", content: given }] : given),
  z.array(z.preprocess((given) => (isRecord(given) ? { type: "message", ...given } : given), item)).min(1),
);

type Item = z.infer<typeof item>;

/** The items of a Responses request as chat messages, in the shapes that chat templates accept. */
export function messagesOf(items: readonly Item[], instructions: string | null | undefined): Message[] {
  const messages: Message[] = instructions ? [{ role: "system", content: instructions }] : [];
  // A tool message holds only text, so its images follow the last receipt as the user's.
  let shown: Part[] = [];
  for (const [at, item] of items.entries()) {
    if ("output" in item) {
      const parts = item.output.map(partOf);
      messages.push({ role: "tool", tool_call_id: item.call_id, content: textOf(parts) });
      shown.push(...parts.filter((part) => !isText(part)));
      if (shown.length === 0 || "output" in (items[at + 1] ?? {})) continue;
      messages.push({ role: "user", content: shown });
      shown = [];
    } else if (item.type === "message" && item.role !== "assistant") {
      addSaid(messages, item.role, plain(item.content.map(partOf)));
    } else {
      const before = messages.at(-1)?.role === "assistant" ? (messages.pop() as PastReply) : null;
      messages.push(withItem(before ?? { role: "assistant", content: null }, item));
    }
  }
  // Servers refuse a reply with neither text nor calls, which is what thinking that was cut off leaves.
  return messages.map((message) =>
    message.content === null && !("tool_calls" in message) ? { ...message, content: "" } : message,
  );
}

/** Many templates know no `developer`, and allow one system message, at the start. */
function addSaid(messages: Message[], role: string, content: Content): void {
  const [first] = messages;
  if (role !== "user" && !first) messages.push({ role: "system", content });
  else if (role !== "user" && first?.role === "system" && messages.length === 1) {
    messages[0] = { role: "system", content: joined(first.content, content) };
  } else messages.push({ role: "user", content });
}

function withItem(reply: PastReply, item: Exclude<Item, { output: unknown }>): PastReply {
  if (item.type === "message") {
    const text = textOf(item.content.map(partOf));
    return { ...reply, content: reply.content ? joined(reply.content, text) : text };
  }
  if (item.type === "reasoning") {
    const thinking = ((item.content?.length ? item.content : item.summary) ?? []).map(({ text }) => text).join("\n");
    const field = item.encrypted_content === "reasoning" ? "reasoning" : "reasoning_content";
    return thinking ? { ...reply, [field]: (reply[field] ?? "") + thinking } : reply;
  }
  const args = item.type === "function_call" ? item.arguments : JSON.stringify({ input: item.input });
  const call = { id: item.call_id, type: "function", function: { name: flatName(item), arguments: args } } as const;
  return { ...reply, tool_calls: [...(reply.tool_calls ?? []), call] };
}

function partOf(given: z.infer<typeof part>): Part {
  if (given.type === "input_image") {
    return { type: "image_url", image_url: { url: given.image_url, detail: given.detail ?? undefined } };
  }
  if (given.type === "input_file")
    return { type: "file", file: { file_data: given.file_data, filename: given.filename } };
  return { type: "text", text: given.type === "refusal" ? given.refusal : given.text };
}

function plain(parts: readonly Part[]): Content {
  return parts.every(isText) ? textOf(parts) : parts;
}
