import { basename, dirname, extname, relative, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { messageOf, UsageError } from "../config/errors.js";
import { readText } from "../config/files.js";
import { fingerprint, sha256 } from "../config/hash.js";
import { isRecord } from "../config/objects.js";
import { type Layer, readExtended, shippedNames, validate } from "../config/yaml.js";
import type { ArmRecord } from "../ledger/manifest.js";
import { openArm } from "./arm.js";
import { thaw } from "./freeze.js";
import { type ArmSettings, armSchema } from "./settings.js";
import type { Arm, ArmContext, ArmModule } from "./types.js";

export interface LoadedArm {
  readonly name: string;
  readonly record: ArmRecord;
  open(context: ArmContext): Arm;
}

/** Loads a shipped arm by its name, or a user's YAML file or module by its path. */
export async function loadArm(reference: string): Promise<LoadedArm> {
  const source = shippedNames("arms").includes(reference) ? reference : `./${relative(".", reference)}`;
  const module = /\.[cm]?js$/.test(reference) ? await importArm(reference) : null;
  const {
    name: given,
    control,
    development,
    ...settings
  } = readArm(module?.base ?? reference, module ? dirname(reference) : ".");
  const name = (module ? undefined : given) ?? basename(reference, extname(reference));
  if (!/^[a-z0-9][\w-]{0,63}$/i.test(name)) {
    throw new UsageError(`${reference}: the arm's name "${name}" must be letters, digits, "-" and "_"`);
  }
  const recorded = module ? { ...settings, module: module.sha256 } : settings;
  return {
    name,
    record: {
      source,
      control: module ? null : control,
      settings: recorded,
      fingerprint: fingerprint(recorded),
      development,
    },
    open: (context) => (module ? module.wrap(openArm(settings, context), context) : openArm(settings, context)),
  };
}

type ArmFile = ArmSettings & Pick<ArmRecord, "control" | "development"> & { name?: string };

function readArm(reference: string, from: string): ArmFile {
  const thawed = readExtended("arms", reference, from).map(thaw);
  const layers = thawed.map(({ layer }) => layer);
  const own = layers.at(-1);
  const arm = validate(
    armSchema,
    layers.flatMap((layer) => withPrompts(layer === own ? layer : anonymous(layer))),
  );
  const needed = { repair: arm.context.fresh_repair, close: arm.context.minimal_close };
  for (const dialect of ["tools", "text"] as const) {
    const missing = (["repair", "close"] as const).find((scene) => needed[scene] && !arm.prompts[dialect][scene]);
    if (missing) throw new UsageError(`${own?.name}: its context settings need "prompts.${dialect}.${missing}"`);
  }
  if (arm.graph.write && !(arm.prompts.plan && arm.prompts.select)) {
    throw new UsageError(`${own?.name}: "graph.write" needs "prompts.plan" and "prompts.select"`);
  }
  return { ...arm, development: thawed.at(-1)?.development };
}

/** A name and a control are not inherited: an arm that changes its base needs a control that shares the change. */
function anonymous(layer: Layer): Layer {
  return isRecord(layer.data) ? { ...layer, data: { ...layer.data, name: undefined, control: undefined } } : layer;
}

/** `prompts: NAME` stands for the content of that file, and replaces the prompts of the arm that is extended. */
function withPrompts(layer: Layer): Layer[] {
  const files = ["prompts", "page_prompts"].flatMap((setting) => {
    const reference = isRecord(layer.data) ? layer.data[setting] : undefined;
    if (typeof reference !== "string") return [];
    return readExtended("prompts", reference, dirname(layer.name)).map(
      ({ name, data, locate }): Layer => ({
        name,
        data: { [setting]: data },
        locate: ([key, ...path]) => (key === setting ? locate(path) : null),
      }),
    );
  });
  return [layer, ...files];
}

async function importArm(file: string): Promise<{ wrap: ArmModule; base: string; sha256: string }> {
  const hash = sha256(readText(file));
  const exports = await import(pathToFileURL(resolve(file)).href).catch((error: unknown) => {
    throw new UsageError(`cannot load ${file}: ${messageOf(error)}`);
  });
  if (typeof exports.default !== "function") {
    throw new UsageError(`${file} must have a default export of the form (base, context) => arm`);
  }
  return { wrap: exports.default, base: String(exports.base ?? "native"), sha256: hash };
}
