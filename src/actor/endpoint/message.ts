import { isRecord } from "../../config/objects.js";
import { capOf, failed, parseJson, splitThinking } from "../reply.js";
import type { ChatRequest, Reply, ToolCall } from "../types.js";
import { withoutPath } from "./address.js";
import type { Draft } from "./draft.js";

export const TOOL_FLAGS =
  "start vLLM with --enable-auto-tool-choice --tool-call-parser qwen3_coder (or your model's parser), " +
  "or llama-server with --jinja, or use --dialect text";

/** Gives the function that turns one server's whole drafts into replies. */
export function replyReader(): (draft: Draft, request: ChatRequest) => Reply {
  // Where the template opens the thinking, a reply that is cut off before `</think>` has no tag to show what it is.
  let leavesThinking = false;
  return (draft, request) => {
    const { usage, finish } = draft;
    // vLLM says "tool_calls" for a call that ran into the cap.
    const cutOff = finish === "length" || (usage !== null && usage.output >= (capOf(request) ?? Infinity));
    const { thinking, answer } = draft.reasoning
      ? { thinking: draft.reasoning, answer: draft.content }
      : splitThinking(draft.content, leavesThinking && cutOff);
    leavesThinking ||= thinking !== "" && draft.reasoning === "";
    const calls = [...draft.calls].sort(([a], [b]) => a - b).map(([, call]) => toolCallOf(call));
    if (request.tools?.length && calls.length === 0 && !cutOff && holdsCallMarkup(answer)) {
      return failed("unparsed_tools", `the server left the model's tool call in the text: ${TOOL_FLAGS}`, usage);
    }
    const message = {
      role: "assistant" as const,
      content: answer || (calls.length > 0 ? null : ""),
      ...(calls.length > 0 && { tool_calls: calls }),
      ...(thinking && { [draft.reasoningName]: thinking }),
    };
    const server = { model: draft.model && withoutPath(draft.model), version: draft.version };
    return { kind: "answered", message, usage, cutOff, server };
  };
}

function toolCallOf({ id, name, arguments: text }: { id: string; name: string; arguments: string }): ToolCall {
  const decoded = parseJson(text);
  const twice = typeof decoded === "string" && isRecord(parseJson(decoded));
  return { id, type: "function", function: { name, arguments: twice ? decoded : text } };
}

/** Only a call that a parser should have read counts. Broken JSON in the tags is the model's own malformed reply. */
function holdsCallMarkup(text: string): boolean {
  const inside = text.split("<tool_call>")[1]?.split("</tool_call>")[0]?.trim() ?? "";
  return inside.startsWith("<function=") || isRecord(parseJson(inside));
}
