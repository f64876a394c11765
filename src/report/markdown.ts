import type { LoopFigures } from "../evidence/loop.js";
import { counted, whole } from "../evidence/numbers.js";
import { describeSaving } from "../evidence/paired.js";
import type { Lineage } from "../improve/lineage.js";
import { paragraphs } from "../terminal/table.js";
import {
  contestsOf,
  describeInterval,
  describeSolved,
  gatesOf,
  notesOf,
  scopeOf,
  verdictOn,
  warningsOf,
} from "./answer.js";
import { breakdownRows } from "./breakdown.js";
import { armRows } from "./comparison.js";
import { pairRows } from "./differ.js";
import { describeTrial, searchEnding, searchVerdict } from "./lineage.js";
import { againstRows, progressRows } from "./loop.js";
import { markdownTable, plain } from "./markdown-text.js";
import { OVERVIEW_LABELS, OVERVIEW_NOTE, overviewRows } from "./overview.js";
import type { Study } from "./study.js";
import { taskRows } from "./tasks.js";

/** GitHub takes 65,536 characters in a comment. The rest is room for the poster's own words. */
const MOST_BYTES = 60_000;
const MOST_TASKS = 20;
const CUT = "_Cut short to fit a comment. The HTML report has all of it._";

/** A report for a pull-request comment. */
export function renderMarkdown(studies: readonly Study[]): string {
  const [study] = studies;
  return `${fit(study && studies.length === 1 ? single(study) : several(studies))}\n`;
}

function single(study: Study): string {
  const { aggregate, lineage } = study;
  return paragraphs(
    `### hmm: ${plain(verdictOn(study).label)}`,
    ...warningsOf(study).map((warning) => `> **${plain(warning)}**`),
    `**${plain(verdictOn(study).sentence)}**`,
    `Run: ${plain(scopeOf(study))}.`,
    lineage ? search(lineage) : aggregate.loop ? progress(aggregate.loop) : answer(study),
    markdownTable(armRows(aggregate)),
    ...notesOf(study).map(plain),
    aggregate.breakdown ? folded("Where the saving comes from", markdownTable(breakdownRows(aggregate))) : "",
    folded("Tasks on which the arms differ", differences(study)),
  );
}

function several(studies: readonly Study[]): string {
  const warnings = studies.flatMap((study) => warningsOf(study).map((text) => `${study.path}: ${text}`));
  return paragraphs(
    `### hmm: ${counted(studies.length, "run")}`,
    markdownTable(overviewRows(studies), OVERVIEW_LABELS),
    OVERVIEW_NOTE,
    ...warnings.map((warning) => `> In ${plain(warning)}`),
  );
}

function answer(study: Study): string {
  const savings = contestsOf(study).map((contest) => [
    contest.control.name,
    describeSaving({ ...contest, interval: null }),
    describeInterval(contest),
    describeSolved(contest),
  ]);
  const gates = gatesOf(study).map(({ passed, name, title, lines }) => [
    passed ? "✅ pass" : "❌ fail",
    `${title}\n${name}`,
    lines.map((line) => line.trim()).join("\n"),
  ]);
  return paragraphs(
    savings.length > 0 ? markdownTable([["against", "tokens", "interval", "success"], ...savings], 4) : "",
    gates.length > 0 ? markdownTable([["", "gate", "reason"], ...gates], 3) : "",
  );
}

function search(lineage: Lineage): string {
  const edits = lineage.edits.map(({ round, version, diff, train, fate }) => [
    String(round),
    version ?? "-",
    diff.map(({ setting }) => setting).join("\n"),
    train ? describeTrial(train) : "-",
    fate,
  ]);
  return paragraphs(
    ...[...searchVerdict(lineage), searchEnding(lineage)].map(plain),
    folded("Lineage", markdownTable([["round", "version", "edit", "on train", "fate"], ...edits], 5)),
  );
}

function progress(loop: LoopFigures): string {
  const against = againstRows(loop);
  return paragraphs(against.length > 1 ? markdownTable(against, 4) : "", markdownTable(progressRows(loop)));
}

function differences(study: Study): string {
  const [rows, arms] = [taskRows(study), [...study.evidence.arms.keys()]];
  const lines = contestsOf(study).flatMap(({ candidate, control }) => {
    const pairs = pairRows(rows, arms.indexOf(candidate.name), arms.indexOf(control.name));
    const line = (winner: string, loser: string, side: number): string[] => {
      const tasks = pairs.filter(({ solved }) => solved * side > 0).map(({ task }) => plain(task));
      const more = tasks.length > MOST_TASKS ? ` and ${whole(tasks.length - MOST_TASKS)} more` : "";
      const title = plain(`Solved more often by ${winner} than by ${loser}, ${counted(tasks.length, "task")}`);
      return tasks.length > 0 ? [`- **${title}:** ${tasks.slice(0, MOST_TASKS).join(", ")}${more}`] : [];
    };
    return [...line(candidate.name, control.name, 1), ...line(control.name, candidate.name, -1)];
  });
  return lines.join("\n");
}

function folded(title: string, body: string): string {
  return body && `<details><summary>${title}</summary>\n\n${body}\n\n</details>`;
}

/** Drops whole lines from the end. The notice goes first, where no open fold can hide it. */
function fit(text: string): string {
  if (Buffer.byteLength(text) <= MOST_BYTES) return text;
  const start = Buffer.from(paragraphs(CUT, text)).subarray(0, MOST_BYTES);
  return start.subarray(0, start.lastIndexOf("\n")).toString();
}
