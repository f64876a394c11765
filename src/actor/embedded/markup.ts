import { isRecord } from "../../config/objects.js";
import { parseJson, splitThinking } from "../reply.js";
import type { AssistantMessage, Tool, ToolCall } from "../types.js";

/** Reads what the model wrote, as a server's reasoning and tool parsers would. */
export function readMarkup(text: string, tools: readonly Tool[], thinkingOpened: boolean): AssistantMessage {
  const { thinking, answer } = splitThinking(text, thinkingOpened);
  const [content = "", ...blocks] = tools.length > 0 ? answer.split("<tool_call>") : [answer];
  const calls = blocks.map((block): ToolCall => {
    const inside = block.split("</tool_call>")[0]?.trim() ?? "";
    return { id: "", type: "function", function: xmlCall(inside, tools) ?? jsonCall(inside) };
  });
  return {
    role: "assistant",
    ...(calls.length > 0 ? { content: content.trim() || null, tool_calls: calls } : { content }),
    ...(thinking && { reasoning_content: thinking }),
  };
}

/** Qwen3.5 and Qwen3-Coder: `<function=run><parameter=command>ls</parameter></function>`. */
function xmlCall(inside: string, tools: readonly Tool[]): ToolCall["function"] | null {
  const name = /^<function=([^>\n]+)>/.exec(inside)?.[1];
  if (name === undefined) return null;
  const parameters = [...inside.matchAll(/<parameter=([^>\n]+)>\n?(.*?)\n?<\/parameter>/gs)];
  const whole = inside.endsWith("</function>") && parameters.length === inside.split("<parameter=").length - 1;
  if (!whole) return { name, arguments: inside };
  const properties = tools.find((tool) => tool.function.name === name)?.function.parameters?.properties;
  const entries = parameters.map(([, key = "", value = ""]) => {
    const schema = isRecord(properties) ? properties[key] : null;
    return [key, isRecord(schema) && schema.type !== "string" ? (parseJson(value) ?? value) : value];
  });
  return { name, arguments: JSON.stringify(Object.fromEntries(entries)) };
}

/** Qwen2.5, Qwen3 and Hermes: `{"name": "run", "arguments": {"command": "ls"}}`. */
function jsonCall(inside: string): ToolCall["function"] {
  const call = parseJson(inside);
  if (!isRecord(call)) return { name: /"name":\s*"([^"]*)"/.exec(inside)?.[1] ?? "", arguments: inside };
  const { name = "", arguments: args = {} } = call;
  return { name: String(name), arguments: typeof args === "string" ? args : JSON.stringify(args) };
}
