import type { EventOf, NodeRecord } from "../../ledger/events.js";
import { html, type Markup } from "../html/markup.js";
import type { Texts } from "../messages.js";
import type { Step } from "../steps.js";
import { argumentsOf } from "./said.js";

/** Each node with its predecessor and its guard. A line joins it to the one above if it follows from that. */
export function graphOf({ hash, nodes }: EventOf<"graph">, steps: readonly Step[], texts: Texts): Markup {
  const ran = steps.flatMap((step) => (step.type === "substitution" && step.graph === hash ? [step.node] : []));
  const items = nodes.map(({ tool, args, after, guard }, index) => {
    const { line, blocks } = argumentsOf(texts(args), () => false);
    return html`<li class="${ran.includes(index) && "ran"} ${index > 0 && after === index - 1 && "follows"}">
<span class="number">${index + 1}</span><div><code><b>${tool}</b> ${line}</code>
<small>after ${after < 0 ? "this call's action" : after + 1}, if ${condition(guard, texts)}${ran.includes(index) && html`: <b>ran</b>`}</small>
${blocks}</div></li>`;
  });
  return html`<div class="graph"><h5>Graph</h5><ol>${items}</ol></div>`;
}

function condition(guard: NodeRecord["guard"], texts: Texts): string {
  if (guard.kind === "unchanged") return "its target is unchanged";
  if (guard.kind === "exit") return `exit ${guard.not ? "is not" : "is"} ${guard.code}`;
  const verb = guard.kind === "contains" ? (guard.not ? "lacks" : "contains") : guard.not ? "is not" : "is";
  return `the output ${verb} ${JSON.stringify(texts(guard.text)) ?? "a certain text"}`;
}
