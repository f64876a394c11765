import { joinTurns, textOf } from "../../actor/content.js";
import { actionOf } from "../../actor/dialects/calls.js";
import { writeLine } from "../../actor/dialects/lines.js";
import type { ChatRequest, Message, Tool } from "../../actor/types.js";
import { type Progress, stumbled } from "../../arms/progress.js";
import type { Economies } from "../../arms/settings.js";
import { OK } from "./act.js";

/** The economies that are particular to pages. */
export function economize(request: ChatRequest, economies: Economies, progress: Progress): ChatRequest {
  const { messages, tools = [] } = request;
  const terse = economies.reason_after_failure && !stumbled(progress);
  return {
    ...request,
    messages: economies.brief_history ? brief(messages, tools) : messages,
    tools: terse ? tools.map(withoutReason) : tools,
  };
}

/** One message in place of a turn for each action and one for each receipt. A receipt that says "ok" is left out. */
function brief(messages: readonly Message[], tools: readonly Tool[]): readonly Message[] {
  const calls = messages.flatMap((message) => (message.role === "assistant" && message.tool_calls) || []);
  if (calls.length === 0) return messages;
  const receipts = messages.filter(({ role }) => role === "tool");
  const steps = calls.map((call, index) => {
    const [said] = textOf(receipts[index]?.content).split("\n");
    return writeLine(actionOf(call), tools) + (said === OK.output ? "" : ` (${said})`);
  });
  const content = `${textOf(messages[0]?.content)}\nDone so far: ${steps.join(", ")}`;
  const since = messages.slice(messages.findLastIndex(({ role }) => role === "tool") + 1);
  return joinTurns([{ role: "user", content }, ...since]);
}

function withoutReason(tool: Tool): Tool {
  const { parameters } = tool.function;
  const { reason: _, ...properties }: Record<string, unknown> = { ...parameters?.properties };
  return { ...tool, function: { ...tool.function, parameters: { ...parameters, properties } } };
}
