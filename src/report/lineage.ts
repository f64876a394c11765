import { brief, type Difference } from "../config/objects.js";
import { counted, saved, savingOf, whole } from "../evidence/numbers.js";
import type { Lineage } from "../improve/lineage.js";
import { paragraphs } from "./table.js";

/** Each edit of a search with what became of it, then the verdict. */
export function renderLineage(lineage: Lineage): string {
  const edits = lineage.edits.map(({ round, version, diff, train, fate }) =>
    [
      `round ${round}  ${version ?? "-".padEnd(12)}  ${fate}`,
      ...diff.map(describeChange),
      ...(train ? [`  on train: ${describe(train)}`] : []),
    ].join("\n"),
  );
  return paragraphs(edits.join("\n"), `The search ended because ${lineage.ending}.`, verdict(lineage).join("\n"));
}

function describeChange({ setting, left, right }: Difference): string {
  const appended = typeof left === "string" && typeof right === "string" && right.startsWith(left);
  return `  ${setting}: ${appended ? `adds ${brief(right.slice(left.length).trim())}` : `${brief(left)} -> ${brief(right)}`}`;
}

function verdict({ validation, improved, goal, finalist, tokens, saved_per_task }: Lineage): string[] {
  const cost = `The search cost ${counted(tokens, "token")}`;
  if (!validation) return ["Nothing was better on train, so the incumbent is kept.", `${cost}.`];
  const tested = `The finalist ${finalist} against the original, on validation: ${describe(validation)}.`;
  if (!improved) return [tested, "That is no reliable gain, so the incumbent is kept.", `${cost}.`];
  return [
    tested,
    goal === "tokens" ? "It is cheaper, and is frozen." : "It solves more, and is frozen.",
    "A validation split is too small to certify unchanged quality: only a run on the test split can.",
    saved_per_task > 0
      ? `${cost}, which ${whole(Math.ceil(tokens / saved_per_task))} tasks would pay back.`
      : `${cost}.`,
  ];
}

function describe({ tasks, tokens: [before, after], fixed, broke }: NonNullable<Lineage["validation"]>): string {
  return `${counted(tasks, "task")}, ${saved(savingOf(before, after) ?? 0)}, ${fixed.length} fixed, ${broke.length} broken`;
}
