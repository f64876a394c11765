import { counted } from "../../evidence/numbers.js";
import { html, type Markup } from "../html/markup.js";
import { piecesOf, type Texts } from "../messages.js";
import type { Milestone } from "../steps.js";
import { STOPS } from "../words.js";
import { pieces } from "./said.js";

/** What `hmm loop` does between the calls of its roles. */
export function milestone(it: Milestone, texts: Texts): Markup {
  if (it.type === "turn") return html`<h4>Loop ${it.loop}: ${it.role === "qa" ? "QA" : it.role}</h4>`;
  if (it.type === "trial") {
    const shown = pieces(piecesOf([texts(it.command), texts(it.output)], texts));
    return html`<h4>Check run by hmm <small>${it.result}</small></h4>${shown}`;
  }
  if (it.type === "snapshot") {
    const closed = it.issues.filter(({ state }) => state === "closed").length;
    const verified = it.issues.length > 0 && `, ${closed} of ${counted(it.issues.length, "requirement")} verified`;
    return html`<h4>End of loop ${it.loop} <small>${it.commit.slice(0, 10)}${verified}</small></h4>`;
  }
  const grades = it.grades.map(({ passed, total }) => `${passed}/${total}`).join(", ");
  return html`<h4>Stopped: ${STOPS[it.reason]}</h4>
<p class="note">${it.best !== null && `The result is loop ${it.best}. `}${grades && `Hidden tests by loop: ${grades}.`}</p>`;
}
