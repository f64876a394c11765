import { existsSync, statSync } from "node:fs";
import { UsageError } from "../config/errors.js";
import { readBare, type Setting } from "./bare.js";
import { type Run, readRun } from "./run.js";
import { type ArmTotals, totalsOf } from "./totals.js";

export const NATIVE = "native";
export const CONTROL = "cot-only";
export const CANDIDATE = "chisel";

/** A run directory or, with `run` null, a bare aggregate file. */
export interface Evidence {
  readonly path: string;
  readonly setting: Setting;
  readonly arms: ReadonlyMap<string, ArmTotals>;
  readonly run: Run | null;
}

export async function readEvidence(path: string): Promise<Evidence> {
  if (!existsSync(path)) throw new UsageError(`${path} does not exist: name a run directory or an aggregate file`);
  if (statSync(path).isDirectory()) return evidenceOf(await readRun(path));
  const { setting, arms } = readBare(path);
  return { path, setting, arms: inOrder(arms), run: null };
}

export function evidenceOf(run: Run): Evidence {
  const { experiment, prices, earlier_configurations } = run.manifest;
  const { benchmark, split: phase, actor, repeats, epsilon, tasks } = experiment;
  const expected = tasks.length * repeats;
  const { model, scripted } = actor;
  const { observe } = experiment.protocol;
  const setting = { benchmark, phase, model, scripted, repeats, expected, epsilon, prices, earlier_configurations };
  return {
    path: run.dir,
    setting: typeof observe === "string" ? { ...setting, observe } : setting,
    arms: inOrder([...run.books].map(([arm, book]) => [arm, totalsOf(book, expected)])),
    run,
  };
}

/** The arm's totals if it has settled every episode. Totals over different tasks cannot be compared. */
export function finished({ arms, setting: { expected } }: Evidence, arm: string): ArmTotals | null {
  const totals = arms.get(arm);
  return totals && expected > 0 && totals.expected === expected && totals.settled === expected ? totals : null;
}

function inOrder(arms: [string, ArmTotals][]): Map<string, ArmTotals> {
  const rank = (arm: string): number => [CANDIDATE, CONTROL, NATIVE].indexOf(arm);
  return new Map(arms.sort(([a], [b]) => rank(b) - rank(a) || (a < b ? -1 : 1)));
}
