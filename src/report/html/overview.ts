import { counted } from "../../evidence/numbers.js";
import { contestsOf, isGated, scopeOf, verdictOn, warningsOf } from "../answer.js";
import { OVERVIEW_LABELS, OVERVIEW_NOTE, overviewRows } from "../overview.js";
import type { Study } from "../study.js";
import { badge, estimateOf, grounds, savingsChart, warnings } from "./answer.js";
import { html } from "./markup.js";
import { chart, dataTable, notes, type Section, section } from "./parts.js";

/** Several runs: one table, their savings on one axis, and the grounds of each verdict. */
export function overviewSections(studies: readonly Study[]): Section[] {
  const arms = [...new Set(studies.flatMap(({ evidence }) => [...evidence.arms.keys()]))];
  const carried = studies.filter((study) => verdictOn(study).tone === "pass").length;
  const runs = counted(studies.length, "run");
  const title = studies.every(isGated)
    ? `The claim is carried in ${carried || "none"} of ${runs}.`
    : `${runs}, side by side`;
  const warned = studies.flatMap((study) =>
    warningsOf(study).map((text) => html`<p class="warning">In ${study.path}: ${text}</p>`),
  );
  const body = html`<h1>${title}</h1>${warned}
${dataTable("Runs", overviewRows(studies), { arms, left: OVERVIEW_LABELS })}${notes([OVERVIEW_NOTE])}`;
  const estimates = studies.flatMap((study) =>
    contestsOf(study).flatMap((contest) =>
      estimateOf(contest, `${nameOf(study)}, against ${contest.control.name}`, arms),
    ),
  );
  const savings = chart(savingsChart(estimates), "The savings of the table, with their intervals");
  const folds = studies.map((study) => {
    const verdict = verdictOn(study);
    return html`<details class="fold"><summary>${badge(verdict)} <b>${study.path}</b> <small>${scopeOf(study)}</small></summary>
<p class="lead">${verdict.sentence}</p>${warnings(study)}${grounds(study)}</details>`;
  });
  return [
    { id: "runs", short: "Runs", body },
    ...(estimates.length > 0 ? [section("savings", "Savings", "Tokens saved, with 95% intervals", savings)] : []),
    section("gates", "Gates", "The gates of each run", folds),
  ];
}

function nameOf({ path, aggregate }: Study): string {
  return aggregate.scripted ? `${path} (scripted)` : path;
}
