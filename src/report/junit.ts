import xmlbuilder from "xmlbuilder";
import { messageOf, UsageError } from "../config/errors.js";
import { writeWhole } from "../config/files.js";
import type { Decision } from "../evidence/decision.js";
import { renderClaim } from "./claims.js";

interface Case {
  readonly classname: string;
  readonly name: string;
  /** The kind of failure, or null for a pass. */
  readonly failure: string | null;
  readonly text: string;
}

/** One test case for each thing that decides the exit code, so that the report fails exactly when the command does. */
export function writeJunit(file: string, decision: Decision): void {
  const cases = casesOf(decision);
  const counts = { tests: cases.length, failures: cases.filter(({ failure }) => failure).length, errors: 0 };
  const root = xmlbuilder.create("testsuites", { encoding: "UTF-8", invalidCharReplacement: "\uFFFD" }).att(counts);
  const suite = root.ele("testsuite", { name: "hmm gates", ...counts });
  for (const { classname, name, failure, text } of cases) {
    const element = suite.ele("testcase", { classname, name });
    if (failure) element.ele("failure", { type: failure, message: text.split("\n")[0] }, text);
    else element.ele("system-out", {}, text);
  }
  try {
    writeWhole(file, `${root.end({ pretty: true })}\n`);
  } catch (error) {
    throw new UsageError(`cannot write ${file}: ${messageOf(error)}`);
  }
}

function casesOf({ judgement: { gates }, required, claims, refusals }: Decision): Case[] {
  return [
    ...required.map((name) => {
      const { passed, lines } = gates[name];
      return { classname: "hmm.gates", name, failure: passed ? null : "failed", text: lines.join("\n") };
    }),
    ...claims.map((claim) => {
      const failure = claim.verdict === "supported" ? null : claim.verdict;
      return { classname: "hmm.claims", name: claim.claim, failure, text: renderClaim(claim) };
    }),
    ...refusals.map((text) => ({ classname: "hmm.evidence", name: text, failure: "refused", text })),
  ];
}
