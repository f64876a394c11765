import { join } from "node:path";
import { writeWhole } from "../config/files.js";
import { printable } from "../terminal/text.js";
import { type Claim, type Plan, writePlan } from "./formats.js";
import type { Issue } from "./issues.js";
import type { Subject } from "./types.js";

export interface Minutes {
  readonly loop: number;
  readonly commit: string;
  readonly claims: readonly Claim[];
  /** Before this commit, after the replay on it, and after QA. */
  readonly issues: Record<"before" | "replayed" | "after", readonly Issue[]>;
}

export function notePlan(subject: Subject, loop: number, plan: Plan, readable: boolean): void {
  const remark = readable ? [] : ["The Planner gave no plan, so these are the most urgent gaps."];
  save(subject, loop, "plan.md", [`# Plan of loop ${loop}`, ...remark, fenced(writePlan(plan))].join("\n\n"));
}

export function noteReport(subject: Subject, { loop, commit, claims, issues }: Minutes): void {
  const findings = issues.after.map(({ state, note, check }, index) => {
    const claim = claims.find(({ requirement }) => requirement === index + 1);
    const said = claim ? `QA said ${claim.passes ? "PASS" : "FAIL"}.` : "QA said nothing of it.";
    const replayed = issues.before[index]?.check ? ` After the replay it was ${issues.replayed[index]?.state}.` : "";
    const evidence = state === "closed" ? check : note;
    const heading = `## R${index + 1}: ${state === "closed" ? "verified" : "gap"}`;
    return [heading, said + replayed, ...(evidence ? [fenced(evidence)] : [])].join("\n\n");
  });
  save(subject, loop, "qa.md", [`# QA report of loop ${loop}`, `Commit ${commit}`, ...findings].join("\n\n"));
  save(subject, loop, "issues.md", issueList(subject, issues.after));
}

export function issueList({ requirements }: Subject, issues: readonly Issue[]): string {
  const entries = issues.flatMap(({ state, severity, check, note }, index) => [
    `## R${index + 1}: ${state === "closed" ? state : `${state}, ${severity}`}`,
    fenced(requirements[index] ?? ""),
    ...(check ? ["Its check:", fenced(check)] : []),
    ...(note ? ["Why it is a gap:", fenced(note)] : []),
  ]);
  return ["# Issues", ...entries].join("\n\n");
}

function save({ notes }: Subject, loop: number, name: string, text: string): void {
  writeWhole(join(notes, String(loop).padStart(3, "0"), name), `${text}\n`);
}

/** No line of the text can close its fence, so none of it is read as Markdown or HTML. */
function fenced(text: string): string {
  const fence = "`".repeat((text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length + 1), 3));
  return `${fence}text\n${printable(text)}\n${fence}`;
}
