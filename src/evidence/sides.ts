import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { UsageError } from "../config/errors.js";
import { type Evidence, readEvidence } from "./evidence.js";
import type { ArmTotals } from "./totals.js";

/** One of the two things compared: an arm of a run, or one repeat of it. */
export interface Side {
  /** As the user wrote it. */
  readonly label: string;
  readonly evidence: Evidence;
  readonly arm: string;
  readonly totals: ArmTotals;
  readonly repeat: number | null;
}

interface Reference {
  readonly label: string;
  readonly evidence: Evidence;
  readonly arm: string | undefined;
  readonly repeat: number | null;
}

/** Reads the control and the candidate, each written as `PATH[:ARM][@REPEAT]` or `ARM[@REPEAT]`. */
export type SideReader = (control: string, candidate: string) => Promise<[Side, Side]>;

/** A bare arm belongs to `home`: evidence at hand, or a path that is looked up if it is needed. Each run is read once. */
export function sideReader(home: Evidence | (() => string)): SideReader {
  const given = typeof home === "function" ? null : home;
  const known = new Map(given ? [[resolve(given.path), given]] : []);
  let homePath: string | undefined;
  const read = async (path: string): Promise<Evidence> => {
    const evidence = known.get(resolve(path)) ?? (await readEvidence(path));
    known.set(resolve(path), evidence);
    return evidence;
  };
  const refer = async (label: string): Promise<Reference> => {
    const [, name = label, digits] = (!existsSync(label) && /^(.+)@(\d+)$/.exec(label)) || [];
    const repeat = digits === undefined ? null : Number(digits);
    if (given?.arms.has(name) || (!existsSync(name) && /^[\w-]+$/.test(name))) {
      homePath ??= typeof home === "function" ? home() : home.path;
      return { label, evidence: await read(homePath), arm: name, repeat };
    }
    const [, path = name, arm] = (!existsSync(name) && /^(.+):([\w-]+)$/.exec(name)) || [];
    return { label, evidence: await read(path), arm, repeat };
  };
  return async (control, candidate) => {
    const [left, right] = [await refer(control), await refer(candidate)];
    return [sideOf(left, right), sideOf(right, left)];
  };
}

/** A run with several arms stands for the one that the other side is. */
function sideOf(reference: Reference, other: Reference): Side {
  const { label, evidence, repeat } = reference;
  const names = [...evidence.arms.keys()].join(", ");
  const arm = armOf(reference) ?? armOf(other);
  if (arm === undefined) throw new UsageError(`${label} has the arms ${names}: name one, as in ${evidence.path}:ARM`);
  const totals = evidence.arms.get(arm);
  if (!totals) throw new UsageError(`${evidence.path} has no arm "${arm}": it has ${names}`);
  if (evidence.setting.expected === 0) throw new UsageError(`${evidence.path} has no benchmark tasks to pair`);
  if (repeat !== null && !(evidence.run && repeat >= 1 && repeat <= evidence.setting.repeats)) {
    const repeats = evidence.run ? `was run with --repeats ${evidence.setting.repeats}` : "has no ledger";
    throw new UsageError(`${label} names repeat ${repeat}, but ${evidence.path} ${repeats}`);
  }
  return { label, evidence, arm, totals, repeat };
}

function armOf({ arm, evidence: { arms } }: Reference): string | undefined {
  return arm ?? (arms.size === 1 ? [...arms.keys()][0] : undefined);
}
