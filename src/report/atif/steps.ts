import { DONE } from "../../graph/types.js";
import { asText, fieldsOf, messagesIn, saidIn } from "../messages.js";
import type { Call, Step, Substitution, Supplied } from "../steps.js";
import { actionsOf, contentOf, exitsOf, type Scope, type Sources } from "./content.js";

/** The answered calls, with their prompts, and the steps that needed no call. */
export function atifSteps(recorded: readonly Step[], sources: Sources): object[] {
  const steps: object[] = [];
  let fallback: string | undefined;
  let opened = false;
  for (const step of recorded) {
    const scope = { ...sources, id: (action: number) => `action-${steps.length + 1}-${action}` };
    if (step.type === "fallback") fallback = step.reason;
    else if (step.type === "turn") opened = false;
    else if (step.type === "substitution" || step.type === "supplied") steps.push(withoutCall(step, recorded, scope));
    else if (step.type === "call") {
      if (!opened) steps.push(...opening(step, sources));
      else if (!failed(step) && step.request > 1) steps.push(...prompt(step, sources));
      opened = true;
      if (failed(step)) continue;
      steps.push(answered(step, fallback, scope));
      fallback = undefined;
    }
  }
  return steps.length > 0 ? steps : [UNRECORDED];
}

/** ATIF wants at least one step, and an agent's step follows a prompt. */
const UNRECORDED = { source: "user", message: "" };

/** Turns that precede the task, such as a worked example, were not this episode's doing: they count as the system's. */
function opening({ body }: Call, sources: Sources): object[] {
  const said = messagesIn(sources.texts(body)).map((hash) => saidIn(sources.texts(hash), sources.texts));
  const lastTurn = said.findLastIndex(({ role }) => role === "assistant");
  const steps = said.map(({ role, pieces, calls }, index) => {
    const source = role === "user" && index > lastTurn ? "user" : "system";
    const extra = role === source ? undefined : { role, tool_calls: calls.length > 0 ? calls : undefined };
    return { source, message: contentOf(pieces, sources), extra };
  });
  return steps.length > 0 ? steps : [UNRECORDED];
}

/** What a later call was last told, unless that was a tool's result, which sits on the step that made the call. */
function prompt({ body }: Call, sources: Sources): object[] {
  const { role, pieces } = saidIn(sources.texts(messagesIn(sources.texts(body)).at(-1) ?? ""), sources.texts);
  return role === "user" ? [{ source: "user", message: contentOf(pieces, sources) }] : [];
}

function answered(step: Call, fallback: string | undefined, sources: Scope): object {
  const { texts } = sources;
  const { call, purpose, reply, malformed, graph, dropped } = step;
  const { pieces, reasoning, calls } = saidIn(texts(reply?.message ?? ""), texts);
  const usage = reply?.usage;
  const nodes = graph?.nodes.map(({ tool, args, after, guard }) => {
    return { tool, args: texts(args), after, guard: "text" in guard ? { ...guard, text: texts(guard.text) } : guard };
  });
  return {
    source: "agent",
    message: contentOf(pieces, sources),
    reasoning_content: reasoning || undefined,
    ...actionsOf(step, calls, sources),
    llm_call_count: 1,
    metrics: usage
      ? {
          prompt_tokens: usage.input,
          completion_tokens: usage.output,
          cached_tokens: usage.cached ?? undefined,
          extra: usage.reasoning === null ? undefined : { reasoning_tokens: usage.reasoning },
        }
      : undefined,
    extra: {
      call,
      purpose,
      exits: exitsOf(step),
      ms: reply?.ms,
      cut_off: reply?.cut_off,
      malformed,
      fallback,
      graph: nodes,
      graph_dropped: dropped,
    },
  };
}

function withoutCall(step: Substitution | Supplied, recorded: readonly Step[], sources: Scope): object {
  const base = { source: "agent", message: "", ...actionsOf(step, [], sources), llm_call_count: 0 };
  if (step.type === "supplied") return { ...base, extra: { supplied_by: step.by, exits: exitsOf(step) } };
  const { author, node, selector, certified } = step;
  const graph = recorded.find((it): it is Call => it.type === "call" && it.call === author)?.graph;
  const { tool, args = "" } = graph?.nodes[node] ?? {};
  const message = tool === DONE ? asText(fieldsOf(sources.texts(args)).message) : "";
  return {
    ...base,
    message,
    extra: { substitution: { graph_of_call: author, node, selector, certified }, exits: exitsOf(step) },
  };
}

export function failed({ reply }: Call): boolean {
  return reply?.fault !== null;
}
