import { extname } from "node:path";
import { type Action, DONE } from "../../graph/types.js";
import { actionOf, asTurns, callOf, introduce } from "./calls.js";
import { grammarOf } from "./grammar.js";
import { readScript, type Statement, writeStatement } from "./script.js";
import type { Dialect, Vocabulary } from "./types.js";

/**
 * Servers cut a stop string from the reply without saying that one matched. Stopping inside CHECK leaves a lone "C"
 * as the proof that the actor wrote the rest, so a DONE is never credited to an actor that did not write it.
 */
const PLAN_END = "HECK\nDONE";

/** For actors that cannot call tools: a code block writes the answer file, and commands stand on lines of their own. */
export function textDialect(adapter: Vocabulary): Dialect {
  return {
    encode({ tools: _, ...request }, ask) {
      const turns = asTurns(request.messages, (call) => writeStatement(statementOf(actionOf(call), adapter)));
      return {
        ...request,
        // A grammar shows the form for nothing, where an example costs tokens on every call.
        messages: introduce(turns, ask.form ? { ...ask, example: [] } : ask),
        ...(ask.stopAtPlanEnd && { stop: [PLAN_END] }),
        ...(ask.form && { grammar: grammarOf(ask.form, languageOf(adapter.answerFile), ask.system) }),
      };
    },

    decode({ message: { tool_calls: _, ...reply }, cutOff }, _request, { plan, stopAtPlanEnd, closing }) {
      const stopped = stopAtPlanEnd && !cutOff && /(^|\n)C$/.test(reply.content ?? "");
      const content = (reply.content ?? "") + (stopped ? PLAN_END : "");
      const actions = actionsOf(readScript(content, cutOff), adapter);
      const now = (plan === null ? actions : actions.slice(0, 1)).filter(({ tool }) => tool !== DONE);
      const calls = now.map((action) => callOf("", action));
      return {
        message: calls.length > 0 ? { ...reply, content, tool_calls: calls } : { ...reply, content },
        drafts: plan === null ? [] : actions.slice(1),
        dropped: [],
        malformed: actions.length === 0 && !closing,
      };
    },
  };
}

/** Only one block is the answer. The others show usage or output, and must not overwrite it. */
function actionsOf(statements: readonly Statement[], { answerFile, check }: Vocabulary): Action[] {
  const blocks = statements
    .filter((statement) => statement.kind === "code")
    .filter(({ language }) => languageOf(answerFile) !== "python" || /^(py|python3?|)$/.test(language));
  const answer = blocks.find(({ code }) => /^(def|class) /m.test(code)) ?? blocks[0];
  return statements.flatMap((statement): Action[] => {
    if (statement.kind === "run") return [{ tool: "run", args: { command: statement.command } }];
    if (statement.kind !== "code") return statement.kind === "done" ? [{ tool: DONE, args: {} }] : check ? [check] : [];
    return statement === answer ? [{ tool: "write_file", args: { path: answerFile, content: statement.code } }] : [];
  });
}

function statementOf(action: Action, adapter: Vocabulary): Statement {
  const effect = adapter.effectOf(action);
  if (effect.kind === "check") return { kind: "check" };
  if (effect.kind === "write")
    return { kind: "code", language: languageOf(effect.path), code: `${action.args.content}` };
  return { kind: "run", command: `${action.args.command}` };
}

function languageOf(path: string): string {
  return path.endsWith(".py") ? "python" : extname(path).slice(1);
}
