import { join } from "node:path";
import { stringify } from "yaml";
import { freeze } from "../arms/freeze.js";
import { writeWhole } from "../config/files.js";
import type { Development } from "../ledger/manifest.js";
import type { Version } from "./types.js";

const IMPROVED = "improved";
const CONTROL = `${IMPROVED}-cot-only`;

/** Writes a version as a whole arm file, which `hmm run --arm` takes, and gives its path. */
export function writeVersion(out: string, { name, settings }: Version): string {
  return writeArm(join(out, "versions", `${name}.yaml`), settings);
}

/** Writes the frozen arm and, if it has a graph, the control that shares all its other economies. Gives their paths. */
export function writeFrozen(out: string, { settings }: Version, development: Development): string[] {
  const control = settings.graph.execute ? CONTROL : null;
  const arm = writeArm(join(out, "arm.yaml"), freeze({ name: IMPROVED, control, ...settings }, development));
  if (!control) return [arm];
  const unexecuted = { name: CONTROL, ...settings, graph: { ...settings.graph, execute: false } };
  return [writeArm(join(out, `${CONTROL}.yaml`), freeze(unexecuted, development)), arm];
}

function writeArm(file: string, content: object): string {
  writeWhole(file, stringify(content, { aliasDuplicateObjects: false, lineWidth: 120 }));
  return file;
}
