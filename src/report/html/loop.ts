import type { LoopFigures } from "../../evidence/loop.js";
import { notesOf } from "../answer.js";
import { againstRows, progressRows } from "../loop.js";
import type { Study } from "../study.js";
import { headline } from "./answer.js";
import type { Scatter } from "./data.js";
import { colourOf, html } from "./markup.js";
import { chart, dataTable, notes, type Section, section } from "./parts.js";

/** The gates do not apply to `hmm loop`: it is judged against its own controls. */
export function loopSections(study: Study, loop: LoopFigures): Section[] {
  const arms = [...study.evidence.arms.keys()];
  const against = againstRows(loop);
  const body = html`${headline(study)}
${against.length > 1 && dataTable("The loop against its controls", against, { arms, left: 4 })}${notes(notesOf(study))}`;
  const curve = curveOf(loop, arms);
  const progress = section(
    "loop",
    "Progress",
    "Progress, loop by loop",
    curve.points.length > 0 && chart(curve, `After each loop, ${curve.y} against ${curve.x}`),
    dataTable("Progress", progressRows(loop), { arms: against.length > 1 ? arms : [] }),
  );
  return [{ id: "verdict", short: "Verdict", body }, progress];
}

/** Hidden tests where there are any, and else the requirements that the loop's own checks verify. */
function curveOf({ conditions }: LoopFigures, arms: readonly string[]): Scatter {
  const graded = Object.values(conditions).some(({ hidden }) => hidden);
  const points = Object.entries(conditions).flatMap(([label, { hidden, episodes }]) => {
    const course = graded
      ? (hidden?.curve ?? []).map(({ tokens, tests_passed_pct }) => ({ x: tokens, y: tests_passed_pct }))
      : (episodes[0]?.rounds ?? []).map(({ tokens, verified, gaps }) => ({
          x: tokens,
          y: (100 * verified) / (verified + gaps || 1),
        }));
    return course.map((point) => ({ ...point, label, colour: colourOf(label, arms) }));
  });
  const y = graded ? "hidden tests passed (%)" : "requirements verified (%)";
  return { kind: "scatter", points, x: "tokens so far", y, joined: true };
}
