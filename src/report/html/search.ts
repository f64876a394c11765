import type { Difference } from "../../config/objects.js";
import type { Lineage } from "../../improve/lineage.js";
import { notesOf } from "../answer.js";
import { describeTrial, searchEnding, searchVerdict } from "../lineage.js";
import { asText } from "../messages.js";
import type { Study } from "../study.js";
import { headline } from "./answer.js";
import { html, type Markup } from "./markup.js";
import { notes, type Section, section } from "./parts.js";

type Edit = Lineage["edits"][number];

/** A search is judged by its own verdict, not by the gates. */
export function searchSections(study: Study, lineage: Lineage): Section[] {
  const { original, edits } = lineage;
  const lines = [...searchVerdict(lineage), searchEnding(lineage)].map((line) => html`<p>${line}</p>`);
  const body = html`${headline(study)}<div class="card">${lines}</div>${notes(notesOf(study))}`;
  const rounds = [...new Set(edits.map(({ round }) => round))].map((round) => {
    const tried = edits.filter((it) => it.round === round).map((it) => edit(it, lineage));
    return html`<h3>Round ${round}</h3>${tried}`;
  });
  const hint = `The search began from ${original}. Open an edit for what it changed, and why.`;
  return [
    { id: "verdict", short: "Verdict", body },
    section("lineage", "Lineage", "Search lineage", notes([hint]), rounds),
  ];
}

function edit({ parent, version, diff, why, cites, train, fate }: Edit, { finalist, edits }: Lineage): Markup {
  const advanced = version === finalist || edits.some((it) => it.parent === version);
  const lists = Object.entries({ "Rests on": cites, Fixed: train?.fixed, Broke: train?.broke });
  return html`<details class="fold"><summary><span class="badge ${advanced ? "pass" : "open"}">${advanced ? "advanced" : "dropped"}</span>
<code>${parent} → ${version ?? "not run"}</code> <b>${diff.map(({ setting }) => setting).join(", ")}</b>
<small>${fate}${train && `; on train: ${describeTrial(train)}`}</small></summary>
<p>${why}</p>${diff.map(change)}${notes(lists.flatMap(([title, tasks]) => (tasks?.length ? [`${title}: ${tasks.join(", ")}`] : [])))}</details>`;
}

function change({ setting, left, right }: Difference): Markup {
  return html`<h4>${setting}</h4><div class="halves"><pre class="before">${asText(left)}</pre><pre class="after">${asText(right)}</pre></div>`;
}
