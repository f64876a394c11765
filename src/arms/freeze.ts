import { z } from "zod";
import { UsageError } from "../config/errors.js";
import { fingerprint } from "../config/hash.js";
import { isRecord } from "../config/objects.js";
import { type Layer, validate } from "../config/yaml.js";
import { type Development, developmentSchema, type Experiment } from "../ledger/manifest.js";

const frozenSchema = z.object({ frozen: developmentSchema.extend({ sha256: z.string() }) });

/** The content of an arm's file, sealed together with what the search for it used and cost. */
export function freeze(arm: object, development: Development): object {
  return { frozen: { sha256: fingerprint([arm, development]), ...development }, ...arm };
}

/** Checks a frozen file's seal, and parts it from the settings. A file that was never frozen passes as it is. */
export function thaw(layer: Layer): { layer: Layer; development?: Development } {
  if (!isRecord(layer.data) || !("frozen" in layer.data)) return { layer };
  const { sha256, ...development } = validate(frozenSchema, [layer]).frozen;
  const { frozen: _, ...data } = layer.data;
  if (sha256 !== fingerprint([data, development])) {
    throw new UsageError(
      `${layer.name} has changed since it was frozen: restore it, or extend it in a file of your own`,
    );
  }
  return { layer: { ...layer, data }, development };
}

/** A frozen arm stands for one actor, and its test split is sealed only under the partition that it was found with. */
export function checkFrozenFor(name: string, development: Development, experiment: Experiment): void {
  if (development.model !== experiment.actor.model) {
    const fix = "extend it in a file of your own to try it with another";
    throw new UsageError(`the arm ${name} was frozen for ${development.model}, not ${experiment.actor.model}: ${fix}`);
  }
  const sameData = development.data_sha256 === experiment.data_sha256;
  if (sameData && development.partition_sha256 !== experiment.partition.sha256) {
    throw new UsageError(`the arm ${name} was found under another partition of these tasks: use that partition`);
  }
}
