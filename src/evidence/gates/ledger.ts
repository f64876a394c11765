import { basename } from "node:path";
import { differences } from "../../config/objects.js";
import { armOfChain } from "../../ledger/chain.js";
import { tasksOf } from "../../ledger/manifest.js";
import { readingOf, type Settled, solved } from "../book.js";
import { TOKENS } from "../cost.js";
import { counted, saved, savingOf, share, sum, whole } from "../numbers.js";
import { describeNeed, describeSaving, describeSuccess } from "../paired.js";
import { describeFault, type Run } from "../run.js";
import { BAR, type Contest, type Entrant, type Ruling, rule, saves } from "./contest.js";

export const MIN_TASKS = 50;
const MIN_SOLVED = 10;
const SWITCH = "graph.execute";
const RUNAWAY = ["step_limit", "time_limit", "overflow", "malformed"];

/** A run whose three arms are finished. `exact` is the contest against the candidate's own control. */
export interface Trial {
  readonly run: Run;
  readonly native: Contest;
  readonly exact: Contest;
}

export function mechanismGate({ run, native, exact }: Trial): Ruling {
  const { candidate, control } = exact;
  const calls = candidate.totals.physical_provider_attempts + candidate.abandoned.physical_provider_attempts;
  const bar = control.replies?.answered ?? 0;
  const fewer = `${counted(calls, "call")} against ${control.name}'s ${whole(bar)}`;
  const faults = run.faults.filter(({ file }) => armOfChain(basename(file)) === candidate.name);
  return rule(`${counted(candidate.certified_substitutions, "certified substitution")}, ${fewer}`, [
    candidate.certified_substitutions === 0 && `${candidate.name} made no substitution, and needs at least one`,
    ...faults.map((fault) => `the audit fails at ${describeFault(fault)}`),
    ...[native.control, control].map(
      ({ name, certified_substitutions: made }) =>
        made > 0 && `${name} made ${counted(made, "substitution")}, and a control may make none`,
    ),
    calls >= bar && `${fewer}: ${candidate.name} must make fewer`,
  ]);
}

export function evidenceGate({ run, native, exact }: Trial): Ruling {
  const { split, partition, tasks, actor } = run.manifest.experiment;
  const size = tasksOf(partition, split).length;
  return rule(`all ${size} tasks of the ${split} split, one setting apart, ledger intact`, [
    ...run.faults.map((fault) => `the audit fails at ${describeFault(fault)}`),
    split !== "test" && split !== "all" && `this is the ${split} split: a claim needs --split test`,
    tasks.length < size && `${tasks.length} of the split's ${size} tasks were run: a claim needs all, without --limit`,
    tasks.length < MIN_TASKS && `${counted(tasks.length, "task")}, bar ${MIN_TASKS}: a claim needs more tasks`,
    ...[native, exact].map(({ control: { name }, pairs }) => {
      const count = new Set(pairs.flatMap(({ control }) => (solved(control) ? [control.task] : []))).size;
      const remedy = tasks.length < MIN_TASKS ? "more tasks" : "a stronger actor";
      return (
        count < MIN_SOLVED && `${name} solved ${counted(count, "task")}, bar ${MIN_SOLVED}: a claim needs ${remedy}`
      );
    }),
    ...[native.control, exact.control, exact.candidate].map(({ name }) => searched(run, name)),
    inexact(run, exact),
    actor.scripted && "the actor is declared scripted: a claim needs a real model",
    exact.candidate.most_tokens === null && `a call of ${exact.candidate.name} has neither usage nor a bound`,
  ]);
}

export function baselinesGate({ native, exact }: Trial): Ruling {
  return rule(`the controls work their own loops, and ${BAR.min_saving}% is saved without their runaways`, [
    ...[native, exact].map(garbled),
    ...[native.control, exact.control, exact.candidate].map(truncated),
    ...[native, exact].map(inflated),
  ]);
}

export function statisticsGate({ native, exact }: Trial): Ruling {
  const summary = `over ${BAR.min_saving}% saved and under ${BAR.margin} points lost, against both controls`;
  const objections = [native, exact].flatMap(({ control, test }) => {
    if (!test) return [`${control.name} shares no episode with the candidate`];
    const { saving, success, verdict } = test;
    const against = `against ${control.name}`;
    return [
      saving.verdict !== "supported" &&
        `${saving.verdict} ${against}: ${describeSaving(saving)}, bar ${BAR.min_saving}%`,
      success.verdict !== "supported" &&
        `${success.verdict} ${against}: success ${describeSuccess(success)}, bar -${BAR.margin}`,
      verdict === "inconclusive" && `  ${describeNeed(test)}`,
    ];
  });
  return rule(summary, objections);
}

/** A search sees the train and validation splits of its own partition, so only that partition's test split is unseen. */
function searched({ manifest: { arms, experiment } }: Run, name: string): string | false {
  const search = arms[name]?.development;
  if (search?.data_sha256 !== experiment.data_sha256) return false;
  const unseen = experiment.split === "test" && search.partition_sha256 === experiment.partition.sha256;
  return !unseen && `the search for ${name} may have seen these tasks: a claim needs the test split of its partition`;
}

function inexact({ manifest: { arms } }: Run, { control, candidate }: Contest): string | false {
  const found = differences(arms[control.name]?.settings, arms[candidate.name]?.settings);
  if (found.length === 1 && found[0]?.setting === SWITCH && found[0].left === false) return false;
  const settings = found.map(({ setting }) => setting).join(", ") || "nothing";
  return `${control.name} differs from ${candidate.name} in ${settings}: it must differ only by ${SWITCH} being off`;
}

function garbled({ control, candidate }: Contest): string | false {
  const { malformed: bad = 0, read: all = 0 } = control.replies ?? {};
  const { malformed: ownBad = 0, read: ownAll = 0 } = candidate.replies ?? {};
  return (
    10 * (bad * ownAll - ownBad * all) > all * ownAll &&
    `${share(bad, all, 1)} of ${control.name}'s replies are malformed and ${share(ownBad, ownAll, 1)} of ` +
      `${candidate.name}'s, bar 10 points apart: mend the control's prompts`
  );
}

function truncated({ name, replies }: Entrant): string | false {
  const { cut_off = 0, answered = 0 } = replies ?? {};
  return (
    10 * cut_off > answered &&
    `${share(cut_off, answered, 1)} of ${name}'s replies were cut off, bar 10%: raise the actor's output cap`
  );
}

function inflated({ control: { name }, pairs }: Contest): string | false {
  const ranAway = ({ end }: Settled): boolean => RUNAWAY.includes(end.outcome);
  const kept = pairs.filter(({ control, candidate }) => !ranAway(control) || ranAway(candidate));
  const least = sum(kept, ({ control }) => readingOf(control, TOKENS).least);
  const most = sum(kept, ({ candidate }) => readingOf(candidate, TOKENS).most);
  const saving = savingOf(least, most);
  return (
    !saves(least, most, BAR.min_saving) &&
    `${saving === null ? "no known saving" : saved(saving)} against ${name} without its ` +
      `${counted(pairs.length - kept.length, "runaway")}, bar ${BAR.min_saving}%`
  );
}
