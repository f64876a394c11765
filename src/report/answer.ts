import type { Aggregate } from "../evidence/aggregate.js";
import { NATIVE } from "../evidence/evidence.js";
import { BAR, type Contest, type Ruling } from "../evidence/gates/contest.js";
import { ELIGIBLE, GATES, type GateName } from "../evidence/gates/names.js";
import { counted, percent, whole } from "../evidence/numbers.js";
import { describeRange, describeSuccess } from "../evidence/paired.js";
import { missingShards } from "../ledger/shards.js";
import { caveats, distrust, searchCosts } from "./comparison.js";
import { provenance } from "./gates.js";
import { heading } from "./heading.js";
import { searchOutcome } from "./lineage.js";
import { loopOutcome } from "./loop.js";
import type { Study } from "./study.js";
import type { Verdict } from "./words.js";

export interface Gate extends Ruling {
  readonly name: GateName;
  readonly title: string;
}

const list = new Intl.ListFormat("en");

export function verdictOn(study: Study): Verdict {
  const { aggregate, judgement } = study;
  const { candidate, native, exact, unfinished } = judgement;
  if (aggregate.faults.length > 0) {
    return { tone: "fail", label: "Audit failed", sentence: "No figure here can be trusted: the run fails its audit." };
  }
  if (study.lineage) return searchOutcome(study.lineage);
  if (aggregate.loop) return loopOutcome(aggregate.loop, aggregate.complete);
  const open = (sentence: string): Verdict => ({ tone: "open", label: "No verdict", sentence });
  if (aggregate.expected === 0)
    return open("This traffic has no benchmark tasks: it shows costs, but carries no claim.");
  if (!native || !exact) return open(`The gates cannot judge yet: ${gapsIn(aggregate, unfinished)}.`);
  const gates = gatesOf(study);
  const failed = gates.filter(({ passed }) => !passed).length;
  const spent = `${candidate} spent ${spending(native, " tokens")} and ${spending(exact, "")}`;
  if (failed === 0) return { tone: "pass", label: "Claim carried", sentence: `${spent}, and passes every gate.` };
  const but = [native, exact].some(({ pct }) => (pct ?? 0) > 0) ? "but" : "and";
  const sentence = `${spent}, ${but} fails ${failed} of the ${gates.length} gates.`;
  return { tone: "fail", label: "Claim not carried", sentence };
}

/** The failed gates come first. */
export function gatesOf(study: Study): Gate[] {
  const { gates, control } = study.judgement;
  const titles: Record<Exclude<GateName, typeof ELIGIBLE>, string> = {
    native_30pct_admission_passed: `30% saved against ${NATIVE}`,
    native_40pct_gate_passed: `${BAR.min_saving}% saved against ${NATIVE}`,
    cot_40pct_gate_passed: `${BAR.min_saving}% saved against ${control}`,
    quality_gate_passed: `As many solved as ${NATIVE}`,
    quality_vs_exact_cot_passed: `As many solved as ${control}`,
    mechanism_gate_passed: "Certified substitutions",
    evidence_gate_passed: "Enough evidence",
    baselines_gate_passed: "Fair controls",
    statistics_gate_passed: "More than chance",
  };
  if (!isGated(study)) return [];
  const all = GATES.filter((name) => name !== ELIGIBLE).map((name) => ({ name, title: titles[name], ...gates[name] }));
  return all.sort((a, b) => Number(a.passed) - Number(b.passed));
}

/** Searches, loops and traffic without tasks make no claim for the gates to judge. */
export function isGated({ aggregate, lineage }: Study): boolean {
  return aggregate.expected > 0 && !aggregate.loop && !lineage;
}

export function contestsOf({ judgement: { native, exact } }: Study): Contest[] {
  return [native, exact].filter((contest) => contest !== null);
}

/** Why a saving has no interval, where it has none. */
export function describeInterval({ test }: Contest): string {
  if (!test) return "no interval: that needs the ledger";
  const { interval } = test.saving;
  if (interval) return describeRange(interval);
  return `no interval from ${counted(test.clusters, "independent cluster")}`;
}

export function describeSolved({ control, candidate, test }: Contest): string {
  if (control.successes === null || candidate.successes === null) return "The episodes have no scores";
  const counts = `${whole(candidate.successes)} solved against ${whole(control.successes)}`;
  return test ? `${counts}, ${describeSuccess(test.success)}` : counts;
}

/** What was run, in a line. */
export function scopeOf({ aggregate, evidence: { run } }: Study): string {
  return `${heading(aggregate)}${run ? `, host ${run.manifest.experiment.host.name}` : ""}`;
}

/** What a reader must see before any figure. */
export function warningsOf({ aggregate }: Study): string[] {
  const scripted = "The actor is scripted. These figures test the machinery, and say nothing about any model.";
  return [...distrust(aggregate), ...(aggregate.scripted ? [scripted] : [])];
}

export function notesOf({ aggregate, evidence }: Study): string[] {
  const missing = evidence.run && missingShards(evidence.path);
  return [...(missing ? [missing] : []), ...caveats(aggregate), ...searchCosts(aggregate), ...provenance(evidence)];
}

function spending({ pct, control }: Contest, noun: string): string {
  if (pct === null) return `an unknown share of ${control.name}'s tokens`;
  return `${percent(Math.abs(pct))} ${pct < 0 ? "more" : "fewer"}${noun} than ${control.name}`;
}

function gapsIn({ arms, expected }: Aggregate, unfinished: readonly string[]): string {
  const absent = unfinished.filter((name) => !arms[name]);
  const partial = unfinished.flatMap((name) =>
    arms[name] ? [`${name} has settled ${whole(arms[name].settled)} of ${counted(expected, "episode")}`] : [],
  );
  const notRun = `${list.format(absent)} ${absent.length === 1 ? "has" : "have"} not been run`;
  return [...partial, ...(absent.length > 0 ? [notRun] : [])].join("; ");
}
