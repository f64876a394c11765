import { settledOf } from "../book.js";
import { TOKENS } from "../cost.js";
import { type Evidence, finished } from "../evidence.js";
import { savingOf } from "../numbers.js";
import { type Bar, type PairedTest, testPairs } from "../paired.js";
import { type Pair, pairsOf } from "../pairs.js";
import type { ArmTotals } from "../totals.js";

export const BAR: Bar = { min_saving: 40, margin: 5 };

export interface Entrant extends ArmTotals {
  readonly name: string;
}

/** The candidate against one control, both having settled every episode. */
export interface Contest {
  readonly control: Entrant;
  readonly candidate: Entrant;
  readonly pct: number | null;
  readonly worst_pct: number | null;
  /** Empty, and null, without a ledger. */
  readonly pairs: readonly Pair[];
  readonly test: PairedTest | null;
}

/** What a gate found. On a failure the lines say what would have to change. */
export interface Ruling {
  readonly passed: boolean;
  readonly lines: readonly string[];
}

export function contestOf(evidence: Evidence, controlName: string, candidateName: string): Contest | null {
  const [control, candidate] = [finished(evidence, controlName), finished(evidence, candidateName)];
  if (!control || !candidate) return null;
  const { run } = evidence;
  const [controls = [], candidates = []] = [controlName, candidateName].map((arm) => {
    const book = run?.books.get(arm);
    return book && settledOf(book);
  });
  const pairs = pairsOf(controls, candidates);
  const families = run?.manifest.experiment.partition.families ?? {};
  return {
    control: { ...control, name: controlName },
    candidate: { ...candidate, name: candidateName },
    pct: savingOf(control.totals.total_tokens, candidate.totals.total_tokens),
    worst_pct: savingOf(control.least_tokens, candidate.most_tokens ?? Infinity),
    pairs,
    test: pairs.length > 0 ? testPairs(pairs, families, { control: TOKENS, candidate: TOKENS }, BAR) : null,
  };
}

/** Passes with `summary` unless there are objections. A false entry is an objection that does not apply. */
export function rule(summary: string, objections: readonly (string | false)[]): Ruling {
  const lines = objections.filter((objection) => objection !== false);
  return lines.length > 0 ? { passed: false, lines } : { passed: true, lines: [summary] };
}

export function refuse(reason: string): Ruling {
  return { passed: false, lines: [reason] };
}

/** In integers, so that no rounding decides a gate. */
export function saves(control: number, candidate: number, bar: number): boolean {
  return control > 0 && 100 * candidate <= (100 - bar) * control;
}
