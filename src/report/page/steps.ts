import { counted, whole } from "../../evidence/numbers.js";
import type { EventOf, Usage } from "../../ledger/events.js";
import { type Child, html, type Markup } from "../html/markup.js";
import { asText, fieldsOf, type Piece, piecesOf, saidIn, type Texts } from "../messages.js";
import type { Call, Step, Substitution } from "../steps.js";
import { FALLBACKS, GRAPH_FAULTS } from "../words.js";
import { graphOf } from "./graph.js";
import { milestone } from "./milestones.js";
import { argumentsOf, fold, lastSaid, pieces, said } from "./said.js";

export interface Scene {
  readonly texts: Texts;
  /** The tokens that fill a bar. */
  readonly scale: number;
  readonly steps: readonly Step[];
}

export function step(it: Step, scene: Scene): Markup {
  if (it.type === "fallback")
    return html`<li class="fallback"><h4>Fell back to the actor: ${FALLBACKS[it.reason]}</h4></li>`;
  if (!("receipts" in it)) return html`<li class="${it.type}">${milestone(it, scene.texts)}</li>`;
  const spoken = it.type === "call" ? asText(fieldsOf(scene.texts(it.reply?.message ?? "")).content) : "";
  const head =
    it.type === "call"
      ? call(it, scene)
      : it.type === "substitution"
        ? substitution(it)
        : html`<h4>Supplied by the ${it.by} <small>not a substitution</small></h4>`;
  const graph = it.type === "call" && it.graph && graphOf(it.graph, scene.steps, scene.texts);
  return html`<li class="${it.type}">${head}${it.receipts.map((one) => receipt(one, spoken, scene.texts))}${graph}</li>`;
}

export function seconds(ms: number): string {
  return `${(ms / 1000).toFixed(1)} s`;
}

function call(it: Call, scene: Scene): Markup {
  const { call, purpose, body, bound, reply, malformed, dropped } = it;
  const { texts } = scene;
  const troubles = [
    !reply && "It never ended.",
    reply?.fault && `It failed: ${reply.fault.replaceAll("_", " ")}.`,
    reply?.cut_off && "The reply was cut off.",
    malformed && "The reply was malformed.",
    dropped && `Its graph was dropped: ${GRAPH_FAULTS[dropped]}.`,
  ].filter(Boolean);
  const answer = saidIn(texts(reply?.message ?? ""), texts);
  return html`<h4>Call ${call} <small>${purpose}${reply && `, ${seconds(reply.ms)}`}</small></h4>
${reply?.usage ? tokens(reply.usage, scene.scale) : html`<p class="note">Cost unknown${bound !== null && `, at most ${counted(bound, "token")}`}</p>`}
${troubles.length > 0 && html`<p class="trouble">${troubles.join(" ")}</p>`}
${texts(body) !== undefined && html`<details><summary data-request="${body}">Request</summary><div></div></details>`}
${pieces(newScreenshots(it, scene))}${said({ ...answer, calls: [] })}${reply?.message && !reply.cut_off && stopNote(texts(body))}
${answer.calls.length > 0 && fold("Tool calls as written", said({ ...answer, pieces: [], reasoning: "" }))}`;
}

/** A reply that met a stop string may look broken off. */
function stopNote(request: unknown): Child {
  const stops = [fieldsOf(request).stop ?? []].flat().map((stop) => JSON.stringify(stop));
  return stops.length > 0 && html`<p class="note">The server leaves out a closing ${stops.join(" or ")}.</p>`;
}

/** What a call was shown, unless the action before it has just shown the same. */
function newScreenshots(call: Call, { steps, texts }: Scene): Piece[] {
  const before = steps.slice(0, steps.indexOf(call)).findLast((it) => "receipts" in it);
  const shown = JSON.stringify(piecesOf(texts(before?.receipts.at(-1)?.view ?? ""), texts));
  return lastSaid(call.body, texts).pieces.filter((piece) => "base64" in piece && !shown.includes(piece.base64));
}

function tokens({ input, output, cached, reasoning }: Usage, scale: number): Markup {
  const part = (name: string, count: number): Markup =>
    html`<i class="${name}" style="width:${(100 * count) / scale}%"></i>`;
  const among = (count: number | null, word: string): Child => Boolean(count) && ` (${whole(count ?? 0)} ${word})`;
  return html`<div class="bar">${part("cached", cached ?? 0)}${part("input", input - (cached ?? 0))}${part("output", output)}</div>
<p class="note">${whole(input)} in${among(cached, "cached")} + ${whole(output)} out${among(reasoning, "reasoning")}</p>`;
}

function substitution({ node, author, action, selector, certified }: Substitution): Markup {
  const origin = `Node ${node + 1} of call ${author}'s graph${selector === null ? "" : `, picked by call ${selector}`}`;
  return html`<h4>Substitution <small>0 tokens, ${certified ? "with" : "without"} a certificate</small></h4>
<p class="note">${origin}${action === null && ", which ends the episode"}.</p>`;
}

/** An argument that the reply has already shown in its own words stays folded. */
function receipt(
  { tool, args, effect, exit, output, partial, view }: EventOf<"receipt">,
  spoken: string,
  texts: Texts,
): Markup {
  const { line, blocks } = argumentsOf(texts(args), (text) => !spoken.includes(text.trim()));
  const after = piecesOf(view && texts(view), texts);
  const status = [
    effect === "check" && "the check",
    exit === null ? "no exit code" : `exit ${exit}`,
    partial && "output capped",
  ];
  return html`<div class="receipt"><p><code><b>${tool ?? "unknown tool"}</b> ${line}</code>
<span class="result ${exit === 0 ? "pass" : exit === null ? "open" : "fail"}">${status.filter(Boolean).join(", ")}</span></p>
${blocks}${pieces(piecesOf(texts(output), texts))}
${after.some((piece) => "text" in piece) ? fold("The page afterwards", pieces(after)) : pieces(after)}</div>`;
}
