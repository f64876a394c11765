import { existsSync, readdirSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { z } from "zod";
import { hashFile } from "../../config/download.js";
import { UsageError } from "../../config/errors.js";
import { packaged } from "../../config/paths.js";
import { loadYaml } from "../../config/yaml.js";

/** File names, each with its sha256. */
type Hashes = Readonly<Record<string, string>>;

export interface LocalWeights {
  readonly kind: "gguf" | "checkpoint";
  readonly name: string;
  readonly path: string;
  readonly files: Hashes;
}

export interface HubWeights {
  readonly kind: "hub";
  readonly name: string;
  readonly repo: string;
  /** A GGUF file in the repository. Null when the repository is a checkpoint. */
  readonly gguf: string | null;
  readonly revision: string;
  readonly size: string | null;
  /** Empty where hmm pins none. */
  readonly files: Hashes;
}

export type Weights = LocalWeights | HubWeights;

const HUB_NAME = /^(\w[\w.-]*\/\w[\w.-]*(?<!\.gguf))(?:\/((?:\w[\w.-]*\/)*\w[\w.-]*\.gguf))?$/;
const CHECKPOINT_FILE = /^(model.*\.safetensors|config\.json|tokenizer(_config)?\.json|chat_template\.jinja)$/;

const pinsSchema = z.record(
  z.string(),
  z.strictObject({ size: z.string(), revision: z.string(), files: z.record(z.string(), z.string()) }),
);

/** Whether `--actor` is meant as weights, and not as a profile. */
export function namesWeights(reference: string): boolean {
  if (/\.(gguf|safetensors)$/i.test(reference)) return true;
  return existsSync(reference) ? statSync(reference).isDirectory() : HUB_NAME.test(reference);
}

/** A path, relative to the folder `from`, or else a name on the Hugging Face hub. */
export async function findWeights(reference: string, from: string): Promise<Weights> {
  const path = resolve(from, reference);
  if (existsSync(path)) {
    if (statSync(path).isDirectory()) return findCheckpoint(path);
    if (path.endsWith(".safetensors")) return findCheckpoint(dirname(path));
    return { kind: "gguf", name: basename(path), path, files: { [basename(path)]: await hashFile(path) } };
  }
  const [, repo, gguf = null] = HUB_NAME.exec(reference) ?? [];
  if (!repo) throw new UsageError(`"${reference}" is no file or folder, nor a hub name (OWNER/REPO[/FILE.gguf])`);
  const pin = loadYaml(packaged("configs", "weights.yaml"), pinsSchema)[reference];
  return { kind: "hub", name: reference, repo, gguf, revision: "main", size: null, files: {}, ...pin };
}

export function describeWeights(weights: Weights): object {
  return weights.kind === "hub" ? { revision: weights.revision, files: weights.files } : { files: weights.files };
}

async function findCheckpoint(path: string): Promise<LocalWeights> {
  const names = readdirSync(path).filter((name) => CHECKPOINT_FILE.test(name));
  if (!names.some((name) => name.endsWith(".safetensors"))) {
    throw new UsageError(`${path} is not a checkpoint: it has no model.safetensors`);
  }
  const hashes = await Promise.all(names.map(async (name) => [name, await hashFile(join(path, name))]));
  return { kind: "checkpoint", name: basename(path), path, files: Object.fromEntries(hashes) };
}
