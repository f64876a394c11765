import { brief, type Difference } from "../config/objects.js";
import { counted, saved, savingOf, whole } from "../evidence/numbers.js";
import type { Lineage } from "../improve/lineage.js";
import { paragraphs } from "../terminal/table.js";
import type { Verdict } from "./words.js";

/** Each edit of a search with what became of it, then the verdict. */
export function renderLineage(lineage: Lineage): string {
  const edits = lineage.edits.map(({ round, version, diff, train, fate }) =>
    [
      `round ${round}  ${version ?? "-".padEnd(12)}  ${fate}`,
      ...diff.map(describeChange),
      ...(train ? [`  on train: ${describeTrial(train)}`] : []),
    ].join("\n"),
  );
  return paragraphs(edits.join("\n"), searchEnding(lineage), searchVerdict(lineage).join("\n"));
}

/** What a report of the search says first. */
export function searchOutcome({ improved, strategy, goal, finalist }: Lineage): Verdict {
  const gain = goal === "tokens" ? "is cheaper" : "solves more";
  return improved
    ? {
        tone: "pass",
        label: "Improved",
        sentence: `The ${strategy} search found ${finalist}, which ${gain} on validation.`,
      }
    : {
        tone: "open",
        label: "Not improved",
        sentence: `The ${strategy} search found no reliable gain, and kept its arm.`,
      };
}

export function searchEnding({ ending }: Lineage): string {
  return `The search ended because ${ending}.`;
}

function describeChange({ setting, left, right }: Difference): string {
  const appended = typeof left === "string" && typeof right === "string" && right.startsWith(left);
  return `  ${setting}: ${appended ? `adds ${brief(right.slice(left.length).trim())}` : `${brief(left)} -> ${brief(right)}`}`;
}

export function searchVerdict({ validation, improved, goal, finalist, tokens, saved_per_task }: Lineage): string[] {
  const cost = `The search cost ${counted(tokens, "token")}`;
  if (!validation) return ["Nothing was better on train, so the incumbent is kept.", `${cost}.`];
  const tested = `The finalist ${finalist} against the original, on validation: ${describeTrial(validation)}.`;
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

export function describeTrial({
  tasks,
  tokens: [before, after],
  fixed,
  broke,
}: NonNullable<Lineage["validation"]>): string {
  return `${counted(tasks, "task")}, ${saved(savingOf(before, after) ?? 0)}, ${fixed.length} fixed, ${broke.length} broken`;
}
