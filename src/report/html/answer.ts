import { NATIVE } from "../../evidence/evidence.js";
import { BAR, type Contest } from "../../evidence/gates/contest.js";
import { percent, saved } from "../../evidence/numbers.js";
import { missingShards } from "../../ledger/shards.js";
import {
  contestsOf,
  describeInterval,
  describeSolved,
  type Gate,
  gatesOf,
  isGated,
  notesOf,
  scopeOf,
  verdictOn,
  warningsOf,
} from "../answer.js";
import { nextStep } from "../gates.js";
import type { Study } from "../study.js";
import type { Verdict } from "../words.js";
import type { Estimate, Intervals } from "./data.js";
import { armLabel, colourOf, html, type Markup } from "./markup.js";
import { chart, notes, type Section } from "./parts.js";

/** The first screen: the verdict, both savings, and the gates. */
export function answerSection(study: Study): Section {
  return { id: "verdict", short: "Verdict", body: html`${headline(study)}${grounds(study)}` };
}

export function headline(study: Study): Markup {
  const verdict = verdictOn(study);
  return html`<p class="scope">${badge(verdict)}<span>${scopeOf(study)}</span></p>
<h1>${verdict.sentence}</h1>${warnings(study)}`;
}

export function badge({ tone, label }: Verdict): Markup {
  return html`<span class="badge ${tone}">${label}</span>`;
}

export function warnings(study: Study): Markup {
  return html`${warningsOf(study).map((warning) => html`<p class="warning">${warning}</p>`)}`;
}

export function grounds(study: Study): Markup {
  const [contests, gates] = [contestsOf(study), gatesOf(study)];
  const arms = [...study.evidence.arms.keys()];
  const shared = savingsChart(contests.flatMap((contest) => estimateOf(contest, "", arms)));
  const cards = contests.map((contest) => card(contest, { ...shared, estimates: estimateOf(contest, "", arms) }, arms));
  const command = isGated(study) && !missingShards(study.evidence.path) && nextStep(study);
  return html`${cards.length > 0 && html`<div class="cards">${cards}</div>`}
${gates.length > 0 && html`<ul class="gates" aria-label="Gates">${gates.map(gate)}</ul>`}
${notes(notesOf(study))}${command && html`<pre>${command}</pre>`}`;
}

export function estimateOf({ pct, test, control }: Contest, label: string, arms: readonly string[]): Estimate[] {
  if (pct === null) return [];
  return [{ label, value: pct, interval: test?.saving.interval ?? null, colour: colourOf(control.name, arms) }];
}

export function savingsChart(estimates: readonly Estimate[]): Intervals {
  const low = Math.min(0, ...estimates.map(({ value, interval }) => Math.min(value, interval?.[0] ?? 0)));
  return { kind: "intervals", estimates, bar: BAR.min_saving, unit: "%", domain: [low, 100] };
}

function card(contest: Contest, spec: Intervals, arms: readonly string[]): Markup {
  const { control, pct, worst_pct: worst } = contest;
  const role = control.name === NATIVE ? "an ordinary loop" : "writes the graph, never executes it";
  const figure =
    pct === null
      ? html`<b>Unknown</b> ${control.name} has no known cost`
      : html`<b>${percent(Math.abs(pct))}</b> ${pct < 0 ? "more spent" : "saved"}`;
  const atWorst = worst !== pct && (worst === null ? "; no bound at worst" : `; at worst ${saved(worst)}`);
  return html`<article class="card">
<h2>Against ${armLabel(control.name, arms)} <small>${role}</small></h2>
<p class="figure"><span>${figure}</span> <small>${describeInterval(contest)}${atWorst}</small></p>
${pct !== null && chart(spec, `The saving against ${control.name}, and the bar of ${spec.bar}%`)}
<p>${describeSolved(contest)}</p></article>`;
}

function gate({ passed, name, title, lines }: Gate): Markup {
  return html`<li class="${passed ? "pass" : "fail"}"><span class="mark">${passed ? "pass" : "fail"}</span>
<div><b>${title}</b> <code>${name}</code>${lines.map((line) => html`<p>${line}</p>`)}</div></li>`;
}
