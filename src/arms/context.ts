import { isText, mapText, partsOf, textOf } from "../actor/content.js";
import { actionOf } from "../actor/dialects/calls.js";
import type { ChatRequest, Message, PastReply } from "../actor/types.js";
import { canonical } from "../config/hash.js";
import { fill } from "../config/template.js";
import type { HostAdapter } from "./adapter.js";
import { type Progress, stumbled } from "./progress.js";
import type { Economies, Prompts, Scene } from "./settings.js";

/** What the actor is shown for one call. With every economy off, that is the host's request as it came. */
export function shapeContext(
  request: ChatRequest,
  progress: Progress,
  { economies, prompts, adapter }: { economies: Economies; prompts: Prompts; adapter: HostAdapter },
): { request: ChatRequest; scene: Scene } {
  const checked = request.messages.at(-1)?.role === "tool" ? progress.check : null;
  if (checked === "passed" && economies.minimal_close && prompts.close) {
    const { tools: _, ...bare } = request;
    const messages = afresh(request, fill(prompts.close.user, variables(request, progress, economies)));
    return { request: { ...bare, messages }, scene: prompts.close };
  }
  if (checked === "failed" && economies.fresh_repair && prompts.repair && !progress.improvised) {
    const messages = afresh(request, fill(prompts.repair.user, variables(request, progress, economies)));
    return { request: { ...request, messages }, scene: prompts.repair };
  }
  const kept = economies.latest_only ? latestOnly(request.messages, progress, adapter) : request.messages;
  const messages = kept.map((message) => {
    if (message.role === "tool" && economies.output_cap !== null) {
      return { ...message, content: mapText(message.content, (text) => capped(text, economies.output_cap)) };
    }
    return message.role === "assistant" && economies.drop_reasoning ? withoutReasoning(message) : message;
  });
  const later = progress.latest && ((stumbled(progress) && prompts.failed) || prompts.next);
  return { request: { ...request, messages }, scene: later || prompts.first };
}

/** The values that a prompt's template may use. */
export function variables({ messages }: ChatRequest, progress: Progress, economies: Economies): Record<string, string> {
  const files = Object.entries(progress.files).map(
    ([path, { args }]) => `${path}:\n${typeof args.content === "string" ? args.content.trimEnd() : canonical(args)}`,
  );
  return {
    task: messages.flatMap(({ role, content }) => (role === "user" ? [textOf(content)] : [])).join("\n\n"),
    files: files.join("\n\n"),
    output: capped(progress.latest?.receipt.output.trimEnd() ?? "", economies.output_cap),
  };
}

/** What the user showed is part of the task, and no template can hold it. */
function afresh({ messages }: ChatRequest, text: string): Message[] {
  const standing = messages.filter(({ role }) => role === "system" || role === "developer");
  const said = messages.flatMap((message) => (message.role === "user" ? partsOf(message.content) : []));
  const shown = said.filter((part) => !isText(part));
  return [...standing, { role: "user", content: shown.length > 0 ? [...partsOf(text), ...shown] : text }];
}

/**
 * Keeps what the user said, the latest write of each file, and the latest reply with its receipts. Other commands
 * since the last of those writes stay too: they may be edits, or the reading that the next write rests on.
 */
function latestOnly(messages: readonly Message[], { files }: Progress, adapter: HostAdapter): Message[] {
  const writes = new Map<string, string>();
  let since: string[] = [];
  for (const call of messages.flatMap((message) => (message.role === "assistant" && message.tool_calls) || [])) {
    const action = actionOf(call);
    const effect = adapter.effectOf(action);
    if (effect.kind === "other") since.push(call.id);
    if (effect.kind !== "write" || canonical(files[effect.path]) !== canonical(action)) continue;
    writes.set(effect.path, call.id);
    since = [];
  }
  const ids = new Set([...writes.values(), ...since]);
  const latest = messages.findLastIndex(({ role }) => role === "assistant");
  return messages.flatMap((message, at): Message[] => {
    if (at >= latest) return [message];
    if (message.role === "tool") return ids.has(message.tool_call_id) ? [message] : [];
    if (message.role !== "assistant") return [message];
    const calls = message.tool_calls?.filter(({ id }) => ids.has(id)) ?? [];
    return calls.length > 0 ? [{ ...message, tool_calls: calls }] : [];
  });
}

/** The fields stay, empty: DeepSeek's API rejects a turn with tool calls that lacks `reasoning_content`. */
function withoutReasoning(message: PastReply): PastReply {
  return {
    ...message,
    ...(message.tool_calls?.length ? { content: null } : {}),
    ...(message.reasoning ? { reasoning: "" } : {}),
    ...(message.reasoning_content ? { reasoning_content: "" } : {}),
  };
}

/** Keeps the head and the tail: what ran, and how it ended. */
export function capped(text: string, cap: number | null): string {
  if (cap === null || text.length <= cap) return text;
  const half = Math.ceil(cap / 2);
  // Half of a surrogate pair is not valid JSON to some servers.
  return `${text.slice(0, half)}\n[${text.length - 2 * half} characters cut]\n${text.slice(-half)}`.replace(
    /\p{Cs}/gu,
    "",
  );
}
