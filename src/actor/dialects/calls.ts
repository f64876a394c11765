import { isRecord } from "../../config/objects.js";
import type { Action } from "../../graph/types.js";
import { joinTurns } from "../content.js";
import { parseJson } from "../reply.js";
import type { Message, Tool, ToolCall } from "../types.js";
import type { Ask } from "./types.js";

/** Arguments that are no JSON object are kept under this key, so that a history stays valid JSON. */
export const UNPARSED = "unparsed_arguments";

export function actionOf({ function: { name, arguments: text } }: ToolCall): Action {
  const args = parseJson(text);
  return { tool: name, args: isRecord(args) ? args : { [UNPARSED]: text } };
}

export function callOf(id: string, { tool, args }: Action): ToolCall {
  return { id, type: "function", function: { name: tool, arguments: JSON.stringify(args) } };
}

/** The action names one of the tools and brings each argument that it requires. */
export function fits({ tool, args }: Action, tools: readonly Tool[]): boolean {
  const declared = tools.find((candidate) => candidate.function.name === tool)?.function;
  return !!declared && !(UNPARSED in args) && (declared.parameters?.required ?? []).every((key) => key in args);
}

/** A history without tool calls. A reply that still has its words stays as written; any other is written out. */
export function asTurns(messages: readonly Message[], write: (call: ToolCall) => string): Message[] {
  return joinTurns(
    messages.map((message): Message => {
      if (message.role === "tool") return { role: "user", content: message.content };
      if (message.role !== "assistant") return message;
      const { tool_calls: calls = [], ...reply } = message;
      return { ...reply, content: reply.content?.length ? reply.content : calls.map(write).join("\n") };
    }),
  );
}

/** Puts the system text and the example in front, unless the host brought a system message of its own. */
export function introduce(messages: readonly Message[], { system, example }: Ask): readonly Message[] {
  if (messages[0]?.role !== "user") return messages;
  return [
    ...(system ? [{ role: "system", content: system } as const] : []),
    ...example.map((content, turn): Message => ({ role: turn % 2 ? "assistant" : "user", content })),
    ...messages,
  ];
}
