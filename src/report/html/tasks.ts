import { NATIVE } from "../../evidence/evidence.js";
import { pairRows, type TaskRow } from "../differ.js";
import type { Study } from "../study.js";
import type { TaskData } from "./data.js";
import { html, trusted } from "./markup.js";
import { notes, type Section, section } from "./parts.js";

/** The page fills these sections, since they answer to the reader. */
export function taskSections(study: Study, rows: readonly TaskRow[]): Section[] {
  if (rows.length === 0) return [];
  const arms = [...study.evidence.arms.keys()];
  const data: TaskData = { arms, rows, pair: firstPair(study, arms, rows) };
  // A script element ends at `</script`, and `<!--` changes how it is read.
  const json = trusted(JSON.stringify(data).replaceAll("<", "\\u003c"));
  const table = html`<div id="table"></div><script type="application/json" id="rows">${json}</script>`;
  const textless = study.textless ? " This run has no transcripts, so they show counts but no text." : "";
  return [
    ...(arms.length > 1
      ? [section("differ", "Differences", "Where the arms differ", html`<div id="pair"></div>`)]
      : []),
    section("tasks", "Tasks", "Tasks", notes([`Open a task to see its episodes side by side.${textless}`]), table),
  ];
}

/** The candidate, and the nearest control that did not solve just the same tasks. */
function firstPair({ judgement, lineage }: Study, arms: readonly string[], rows: readonly TaskRow[]): TaskData["pair"] {
  const positions = (...names: string[]): number[] => names.map((name) => arms.indexOf(name)).filter((at) => at >= 0);
  const [candidate = arms.length - 1] = positions(lineage?.finalist ?? judgement.candidate, "loop");
  const controls = positions(lineage?.original ?? judgement.control, NATIVE, "equal-tokens", ...arms).filter(
    (at) => at !== candidate,
  );
  const differing = controls.find((control) => pairRows(rows, candidate, control).some(({ solved }) => solved !== 0));
  return [candidate, differing ?? controls[0] ?? candidate];
}
