import { capped } from "../arms/context.js";
import { type Claim, citedFor, type Ran } from "./formats.js";
import type { Tester, Trial } from "./trial.js";

/** The evidence on one requirement. Its id is that of the requirement, and so never changes. */
export interface Issue {
  readonly state: "open" | "closed" | "reopened";
  readonly severity: Claim["severity"];
  /** The command that first verified it. From then on it is a constraint, which no other check can replace. */
  readonly check: string | null;
  /** Why it is a gap. */
  readonly note: string;
  /** QA found a fault that the check does not show, so only QA can close it again. */
  readonly disputed: boolean;
}

export const UNTRIED: Issue = { state: "open", severity: "major", check: null, note: "", disputed: false };

const FAULTS: Record<Exclude<Trial["result"], "passed">, string> = {
  failed: "fails on a fresh copy of the commit",
  edits: "changes the project's files",
  vacuous: "passes with the project's code emptied, and so shows nothing",
};

/** Runs an issue's check on a new commit. One that breaks reopens it, and one that holds again closes it. */
export async function replay(issue: Issue, test: Tester): Promise<Issue> {
  if (issue.check === null) return issue;
  const fault = await faultOf(issue.check, test);
  if (fault) return { ...issue, state: "reopened", severity: "blocker", note: `Regression: ${fault}` };
  return issue.disputed ? issue : { ...issue, state: "closed", note: "" };
}

/** Applies QA's claim to an issue that has been replayed. Its word is enough for a gap, and never for more. */
export async function weigh(issue: Issue, claim: Claim, ran: readonly Ran[], test: Tester): Promise<Issue> {
  if (issue.check !== null && (await faultOf(issue.check, test))) return issue;
  if (!claim.passes) {
    const state = issue.state === "open" ? "open" : "reopened";
    return { ...issue, state, severity: claim.severity, note: claim.note || "QA found it unmet.", disputed: true };
  }
  if (issue.state === "closed") return issue;
  const cited = citedFor(claim.requirement, ran);
  const gap = (why: string): Issue => ({ ...issue, note: `QA said that it passes, but ${why}` });
  if (!cited) return gap("ran no command for it.");
  // Where a host tells no exit code, the run on a fresh copy decides alone.
  if (cited.exit) return gap(`its command exited with ${cited.exit}: ${cited.command}`);
  const fault = await faultOf(cited.command, test);
  return fault
    ? gap(fault)
    : { ...issue, state: "closed", check: issue.check ?? cited.command, note: "", disputed: false };
}

async function faultOf(command: string, test: Tester): Promise<string | null> {
  const { result, output } = await test(command);
  if (result === "passed") return null;
  return [`its check ${FAULTS[result]}:`, command, result === "failed" ? capped(output, 2000) : ""].join("\n").trim();
}
