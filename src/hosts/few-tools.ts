import { actionOf, callOf } from "../actor/dialects/calls.js";
import { THEN } from "../actor/dialects/then.js";
import { parseJson } from "../actor/reply.js";
import type { AssistantMessage, ChatRequest, Tool } from "../actor/types.js";
import { isRecord } from "../config/objects.js";

const OTHER_TOOL = "hmm_other_tool";

/**
 * Folds the rare tools that the conversation has not used into one, which lists their names and required arguments.
 * So each stays within reach, and its schema is back from its first call on.
 */
export function fewTools({ tools = [], messages, tool_choice: choice }: ChatRequest, rare: readonly string[]): Tool[] {
  const calls = messages.flatMap((message) => (message.role === "assistant" && message.tool_calls) || []);
  const used = new Set(calls.map((call) => call.function.name));
  const matches = (name: string): boolean =>
    rare.some((entry) => (entry.endsWith("*") ? name.startsWith(entry.slice(0, -1)) : name === entry));
  // A choice that names tools needs them declared.
  const hidden = isRecord(choice) ? [] : tools.filter(({ function: { name } }) => matches(name) && !used.has(name));
  if (hidden.length === 0) return [...tools];
  const listed = hidden.map(
    ({ function: { name, parameters } }) => `${name}(${(parameters?.required ?? []).join(", ")})`,
  );
  const properties = { name: { type: "string" }, args: { type: "object" } };
  const other = {
    name: OTHER_TOOL,
    description: `Calls one of these tools: ${listed.join(", ")}.`,
    parameters: { type: "object", properties, required: ["name"] },
  };
  return [...tools.filter((tool) => !hidden.includes(tool)), { type: "function", function: other }];
}

/** Turns each call of the folded tool into a call of the tool that it names. */
export function restoreCalls(message: AssistantMessage): AssistantMessage {
  if (!message.tool_calls?.some((call) => call.function.name === OTHER_TOOL)) return message;
  const tool_calls = message.tool_calls.map((call) => {
    const { name, args: given = {}, [THEN]: graph } = actionOf(call).args;
    // Qwen's tool parsers hand nested values over as JSON text.
    const args = typeof given === "string" ? parseJson(given) : given;
    if (call.function.name !== OTHER_TOOL || typeof name !== "string" || !isRecord(args)) return call;
    return callOf(call.id, { tool: name, args: { [THEN]: graph, ...args } });
  });
  return { ...message, tool_calls };
}
