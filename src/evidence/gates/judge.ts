import { UsageError } from "../../config/errors.js";
import { CANDIDATE, CONTROL, type Evidence, finished, NATIVE } from "../evidence.js";
import { counted, whole } from "../numbers.js";
import { BAR, type Contest, contestOf, type Ruling, refuse, rule } from "./contest.js";
import { baselinesGate, evidenceGate, mechanismGate, statisticsGate, type Trial } from "./ledger.js";
import { ELIGIBLE, type GateName } from "./names.js";
import { qualityGate, savingGate } from "./totals.js";

export interface Judgement {
  readonly candidate: string;
  readonly control: string;
  readonly native: Contest | null;
  readonly exact: Contest | null;
  readonly gates: Readonly<Record<GateName, Ruling>>;
  /** Those of the three arms that are absent or have episodes left. */
  readonly unfinished: readonly string[];
}

/** Recomputes every gate. `candidate` is judged against native and against the control that it names. */
export function judge(evidence: Evidence, candidate = CANDIDATE): Judgement {
  const { run, setting } = evidence;
  const control = controlOf(evidence, candidate);
  const native = contestOf(evidence, NATIVE, candidate);
  const exact = contestOf(evidence, control, candidate);
  const byTotals = (contest: Contest | null, against: string, gate: (contest: Contest) => Ruling): Ruling =>
    contest ? gate(contest) : refuse(lacking(evidence, [against, candidate]));
  const byLedger = (gate: (trial: Trial) => Ruling): Ruling => {
    if (!run) return refuse("needs the run's ledger, which an aggregate file does not hold");
    return native && exact ? gate({ run, native, exact }) : refuse(lacking(evidence, [NATIVE, control, candidate]));
  };
  const gates = {
    native_30pct_admission_passed: byTotals(native, NATIVE, (contest) => savingGate(contest, 30)),
    native_40pct_gate_passed: byTotals(native, NATIVE, (contest) => savingGate(contest, BAR.min_saving)),
    cot_40pct_gate_passed: byTotals(exact, control, (contest) => savingGate(contest, BAR.min_saving)),
    quality_gate_passed: byTotals(native, NATIVE, (contest) => qualityGate(contest, setting.epsilon)),
    quality_vs_exact_cot_passed: byTotals(exact, control, (contest) => qualityGate(contest, setting.epsilon)),
    mechanism_gate_passed: byLedger(mechanismGate),
    evidence_gate_passed: byLedger(evidenceGate),
    baselines_gate_passed: byLedger(baselinesGate),
    statistics_gate_passed: byLedger(statisticsGate),
  };
  const failed = Object.values(gates).filter(({ passed }) => !passed).length;
  const eligible = rule("every gate passed", [failed > 0 && `${counted(failed, "gate")} failed, and all must pass`]);
  const unfinished = [NATIVE, control, candidate].filter((arm) => !finished(evidence, arm));
  return { candidate, control, native, exact, gates: { ...gates, [ELIGIBLE]: eligible }, unfinished };
}

/** The savings and booleans, under the names that outside scripts read. */
export function verdictOf({ native, exact, gates }: Judgement) {
  const booleans = Object.entries(gates).map(([name, { passed }]) => [name, passed]);
  return {
    native_saving_pct: native?.pct ?? null,
    cot_saving_pct: exact?.pct ?? null,
    native_saving_worst_pct: native?.worst_pct ?? null,
    cot_saving_worst_pct: exact?.worst_pct ?? null,
    ...(Object.fromEntries(booleans) as Record<GateName, boolean>),
  };
}

function controlOf({ run, arms, path }: Evidence, candidate: string): string {
  const record = arms.has(candidate) ? run?.manifest.arms[candidate] : undefined;
  if (candidate === CANDIDATE) return record?.control ?? CONTROL;
  if (record?.control) return record.control;
  throw new UsageError(
    arms.has(candidate)
      ? `${candidate} names no control in ${path}, so the gates cannot judge it: use \`hmm compare\``
      : `${path} has no arm "${candidate}": it has ${[...arms.keys()].join(", ")}`,
  );
}

function lacking(evidence: Evidence, arms: readonly string[]): string {
  const { expected } = evidence.setting;
  if (expected === 0) return "needs a benchmark's tasks, and this run has none";
  const gaps = arms.flatMap((arm) => {
    const totals = evidence.arms.get(arm);
    if (!totals) return [`${arm} has not been run`];
    return finished(evidence, arm) ? [] : [`${arm} has settled ${whole(totals.settled)} of ${whole(expected)}`];
  });
  return gaps.join("; ");
}
