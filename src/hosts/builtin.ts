import { joinTurns } from "../actor/content.js";
import { actionOf, UNPARSED } from "../actor/dialects/calls.js";
import type { Halt, Message, ToolCall } from "../actor/types.js";
import type { Arm, Ending } from "../arms/types.js";
import type { Limits } from "../bench/limits.js";
import type { Environment } from "../bench/types.js";
import type { Receipt } from "../graph/types.js";

/** An ordinary agent loop. It keeps the whole history, and cannot tell a stored answer from a fresh one. */
export async function runBuiltin(
  environment: Environment,
  arm: Arm,
  { limits, signal }: { limits: Limits; signal: AbortSignal },
): Promise<Ending | Halt> {
  const messages: Message[] = [{ role: "user", content: environment.instruction }];
  // Time is checked between steps: to cut a call short would lose its usage.
  const deadline = performance.now() + limits.seconds * 1000;
  let strikes = 0;
  for (let steps = 0; steps < limits.steps; steps++) {
    if (signal.aborted) return { kind: "halt", reason: "interrupted", wrongSetup: false };
    if (performance.now() > deadline) return { kind: "end", outcome: "time_limit" };
    const view = await environment.view?.();
    const shown = view === undefined ? [...messages] : joinTurns([...messages, { role: "user", content: view }]);
    const step = await arm.next({ messages: shown, tools: environment.tools });
    if (step.kind !== "reply") return step;
    messages.push(step.message);
    for (const [index, call] of (step.message.tool_calls ?? []).entries()) {
      // On a page the limit is on actions, however many of them one reply brings.
      if (view !== undefined && index > 0 && ++steps >= limits.steps) return { kind: "end", outcome: "step_limit" };
      const receipt = await perform(call, environment);
      arm.observe(call.id, receipt);
      if (receipt.ended) return { kind: "end", outcome: "done" };
      messages.push({ role: "tool", tool_call_id: call.id, content: describe(receipt) });
    }
    strikes = step.malformed ? strikes + 1 : 0;
    if (strikes >= limits.malformed) return { kind: "end", outcome: "malformed" };
    if (step.message.tool_calls?.length) continue;
    if (!step.reminder) return { kind: "end", outcome: step.malformed ? "malformed" : "done" };
    messages.push({ role: "user", content: step.reminder });
  }
  return { kind: "end", outcome: "step_limit" };
}

async function perform(call: ToolCall, environment: Environment): Promise<Receipt> {
  const action = actionOf(call);
  if (!(UNPARSED in action.args)) return environment.act(action);
  return { exit: 2, output: "Nothing ran: the arguments were cut off, or are not a JSON object.", partial: false };
}

function describe({ exit, output }: Receipt): string {
  const status = exit === 0 || exit === null ? "" : `[exit code ${exit}]`;
  return [output.trimEnd(), status].filter(Boolean).join("\n") || "(no output)";
}
