import type { Manifest } from "../ledger/manifest.js";
import { readClaims, type TestedClaim, testClaims } from "./claims.js";
import { type Evidence, readEvidence } from "./evidence.js";
import { refuse } from "./gates/contest.js";
import { type Judgement, judge } from "./gates/judge.js";
import { ELIGIBLE, GATES, type GateName } from "./gates/names.js";
import { describeFault } from "./run.js";
import { type Verdict, weakest } from "./statistics/inference.js";

export interface Request {
  readonly candidate?: string;
  readonly claims?: string;
  readonly require?: readonly GateName[];
  /** Given when the evidence must be current: tells what has changed in the checkout since a run. */
  readonly staleness?: (manifest: Manifest) => Promise<string[]>;
}

/** All that `hmm gates` finds. */
export interface Decision {
  readonly evidence: Evidence;
  readonly judgement: Judgement;
  readonly required: readonly GateName[];
  readonly claims: readonly TestedClaim[];
  /** Damaged or stale evidence, which is refused whatever was asked of it. */
  readonly refusals: readonly string[];
  readonly verdict: Verdict;
}

export async function decide(path: string, request: Request): Promise<Decision> {
  const wanted = request.claims === undefined ? [] : readClaims(request.claims);
  const evidence = await readEvidence(path);
  const { gates, ...judged } = judge(evidence, request.candidate);
  const { tested: claims, sources } = await testClaims(evidence, wanted);
  const refusals = (await Promise.all(sources.map((source) => refusalsOf(source, request)))).flat();
  const refused = refusals.length > 0;
  const eligible = refused && gates[ELIGIBLE].passed ? refuse("the evidence is refused") : gates[ELIGIBLE];
  const required = request.require ?? (claims.length > 0 ? [] : GATES);
  const failed = refused || required.some((name) => !gates[name].passed);
  return {
    evidence,
    judgement: { ...judged, gates: { ...gates, [ELIGIBLE]: eligible } },
    required,
    claims,
    refusals,
    verdict: failed ? "refuted" : weakest(claims.map(({ verdict }) => verdict)),
  };
}

async function refusalsOf({ path, run }: Evidence, { staleness }: Request): Promise<string[]> {
  if (!run) return staleness ? [`${path} cannot be shown to be current: that needs the run's directory`] : [];
  const stale = (await staleness?.(run.manifest)) ?? [];
  return [
    ...run.faults.map((fault) => `${path} fails the audit at ${describeFault(fault)}`),
    ...stale.map((change) => `${path} is stale: ${change}`),
  ];
}
