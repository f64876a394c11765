import { counted } from "../../evidence/numbers.js";
import type { Played } from "../html/data.js";
import { armLabel, type Child, colourOf, html, type Markup } from "../html/markup.js";
import type { Texts } from "../messages.js";
import { callsOf, costOfSteps } from "../steps.js";
import { ENDINGS } from "../words.js";
import { fold, lastSaid, pieces } from "./said.js";
import { type Scene, seconds, step } from "./steps.js";

/** A column for each arm. The bars of all their calls share one scale. */
export function episodes(arms: readonly string[], attempts: readonly Played[], texts: Texts): Markup[] {
  const costs = attempts.flatMap(({ steps }) => steps.map((it) => costOfSteps([it])));
  const scale = costs.reduce((most, { input, output }) => Math.max(most, input + output), 1);
  return arms.map((arm) => {
    const own = attempts.filter((attempt) => attempt.arm === arm);
    const timeline = (attempt: Played): Child => course(attempt, { texts, scale, steps: attempt.steps });
    const settled = own.filter(({ end }) => end).map((attempt) => [summary(attempt), timeline(attempt)]);
    const abandoned = own
      .filter(({ end }) => !end)
      .map((it) => fold(`Attempt ${it.attempt} was abandoned: ${spent(it)}`, timeline(it)));
    return html`<article class="${colourOf(arm, arms)}"><h3>${armLabel(arm, arms)}</h3>
${settled.length === 0 && html`<p class="note">Not settled.</p>`}${settled}${abandoned}</article>`;
  });
}

function summary(attempt: Played): Child {
  if (!attempt.end) return null;
  const { score, outcome, ms } = attempt.end;
  const solved = score?.passed === score?.total;
  const result =
    score && html`<span class="badge ${solved ? "pass" : "fail"}">${solved ? "solved" : "not solved"}</span>`;
  const scored =
    score &&
    (score.reward === undefined
      ? `${score.passed} of ${counted(score.total, "test")} passed. `
      : `Reward ${score.reward}. `);
  return html`<p class="total">${result} <b>${spent(attempt)}</b></p>
<p class="note">${scored}It ${ENDINGS[outcome]}, after ${seconds(ms)}.</p>`;
}

function course(attempt: Played, scene: Scene): Markup {
  const [first] = callsOf(attempt.steps);
  const asked = first ? lastSaid(first.body, scene.texts).pieces.filter((piece) => "text" in piece) : [];
  return html`${asked.length > 0 && fold("Task", pieces(asked), true)}
<ol class="steps">${attempt.steps.map((it) => step(it, scene))}</ol>`;
}

function spent(attempt: Played): string {
  const { input, output, calls, unknown } = costOfSteps(attempt.steps);
  return `${counted(input + output, "token")} in ${counted(calls, "call")}${unknown > 0 ? `, ${unknown} of unknown cost` : ""}`;
}
