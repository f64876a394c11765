import type { Draft } from "../../graph/build.js";
import { type Action, DONE, STOP } from "../../graph/types.js";
import { targetsOf } from "../../graph/view.js";
import type { Tool } from "../types.js";
import { actionOf, asTurns, callOf, introduce } from "./calls.js";
import { readLines, writeLine } from "./lines.js";
import { carrying } from "./then.js";
import { toolsDialect } from "./tools.js";
import type { Dialect } from "./types.js";

/** The tools dialect on a page. A graph is a plain list there, since each node gets its guard from its target. */
export const pageToolsDialect: Dialect = {
  encode(request, ask) {
    const { plan } = ask;
    const plain = toolsDialect.encode(request, { ...ask, plan: null });
    return plan === null ? plain : { ...plain, tools: request.tools?.map((tool) => withList(tool, plan)) };
  },

  decode(reply, request, ask) {
    const reading = toolsDialect.decode(reply, request, ask);
    const malformed = reading.malformed || !reading.message.tool_calls;
    // A node has one guard, and to drop the actor's own would run a step that it did not admit.
    const guarded = reading.drafts.some(({ guard, args }) => guard && targetsOf(args).length > 0);
    if (guarded) return { ...reading, drafts: [], dropped: [...reading.dropped, "unreadable"], malformed };
    return { ...reading, drafts: beforeStop(reading.drafts), malformed };
  },
};

/** After its action a small model goes on to invent the next list of elements. No arm pays for that. */
const NEXT_VIEW = "\n[";

/** The text dialect on a page: one action on each line. */
export const pageTextDialect: Dialect = {
  encode({ tools = [], ...request }, ask) {
    const turns = asTurns(request.messages, (call) => writeLine(actionOf(call), tools));
    return { ...request, messages: introduce(turns, ask), ...(ask.mayStop && { stop: [NEXT_VIEW] }) };
  },

  decode({ message: { tool_calls: _, ...reply }, cutOff }, { tools = [] }, { plan }) {
    const [first, ...others] = readLines(reply.content ?? "", tools, cutOff);
    if (!first) return { message: reply, drafts: [], dropped: [], malformed: true };
    const later = first.tool === STOP ? [] : beforeStop(others);
    const calls = (plan === null ? [first, ...later] : [first]).map((action: Action) => callOf("", action));
    return {
      message: { ...reply, tool_calls: calls },
      drafts: plan === null ? [] : later,
      dropped: [],
      malformed: false,
    };
  },
};

function withList(tool: Tool, description: string): Tool {
  if (!tool.function.parameters?.required?.length) return tool;
  const items = { type: "object", properties: { tool: { type: "string" }, args: { type: "object" } } };
  return carrying(tool, { type: "array", description, items });
}

/** A page ends a finished task by itself, so a stop that was decided ahead could only give up without looking. */
function beforeStop<T extends Draft>(actions: readonly T[]): readonly T[] {
  const stop = actions.findIndex(({ tool }) => tool === STOP || tool === DONE);
  return stop < 0 ? actions : actions.slice(0, stop);
}
