import { type Action, DONE } from "../../graph/types.js";
import type { GraphFault } from "../../ledger/events.js";
import type { AssistantMessage, Tool } from "../types.js";
import { actionOf, callOf, fits, introduce } from "./calls.js";
import { ownsThen, readThen, THEN, withThen } from "./then.js";
import type { Dialect, Reading } from "./types.js";

/** For actors that call tools. A graph is the `then` argument of a reply's last call. */
export const toolsDialect: Dialect = {
  encode(request, ask) {
    const { plan } = ask;
    const messages = introduce(request.messages, ask);
    if (plan === null || !request.tools) return { ...request, messages };
    const names = request.tools.map((tool) => tool.function.name);
    return { ...request, messages, tools: request.tools.map((tool) => withThen(tool, names, plan)) };
  },

  decode({ message, cutOff }, { tools = [] }, { plan, closing }) {
    const written = (message.tool_calls ?? []).map((call) => ({ id: call.id, action: actionOf(call) }));
    // `done` is no tool, but an actor that has seen it in `then` may call it to mean the same.
    const calls = written.filter(({ action }) => plan === null || action.tool !== DONE);
    if (calls.length === 0) {
      const silent = written.length === 0 && (cutOff || !message.content?.trim());
      return { message: ending(message, written[0]?.action), drafts: [], dropped: [], malformed: silent && !closing };
    }
    const actions = calls.map(({ action }) => action);
    const plain = calls.map(({ id, action }) => callOf(id, plan === null ? action : split(action, tools).plain));
    return {
      message: { ...message, tool_calls: plain },
      ...(plan === null ? { drafts: [], dropped: [] } : graphOf(actions, tools)),
      malformed: actions.some((action) => !fits(action, tools)),
    };
  },
};

function ending({ tool_calls: _, ...message }: AssistantMessage, done: Action | undefined): AssistantMessage {
  return typeof done?.args.message === "string" ? { ...message, content: done.args.message } : message;
}

function split({ tool, args }: Action, tools: readonly Tool[]): { plain: Action; list: unknown } {
  const { [THEN]: list, ...others } = args;
  const own = tools.some((candidate) => candidate.function.name === tool && ownsThen(candidate));
  return own ? { plain: { tool, args }, list: null } : { plain: { tool, args: others }, list };
}

function graphOf(actions: readonly Action[], tools: readonly Tool[]): Pick<Reading, "drafts" | "dropped"> {
  const lists = actions.map((action) => readThen(split(action, tools).list));
  const drafts = lists.pop();
  const dropped = lists.filter((list) => list?.length !== 0).map((): GraphFault => "not_last");
  const known = (tool: string): boolean => tools.some((candidate) => candidate.function.name === tool);
  const readable = drafts?.every((draft) => !known(draft.tool) || fits(draft, tools));
  if (!drafts || !readable) return { drafts: [], dropped: [...dropped, "unreadable"] };
  return { drafts: drafts.map((draft) => ({ ...draft, ...split(draft, tools).plain })), dropped };
}
