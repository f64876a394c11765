import { basename, dirname, extname } from "node:path";
import { UsageError } from "../config/errors.js";
import { isRecord } from "../config/objects.js";
import { type Layer, readExtended, shippedNames, validate } from "../config/yaml.js";
import type { Experiment } from "../ledger/manifest.js";
import { describeWeights, findWeights, namesWeights, type Weights } from "./embedded/weights.js";
import { type Address, parseAddress, withoutPath } from "./endpoint/address.js";
import { type Settings, settingsSchema } from "./settings.js";

/** Flags, already laid over the config file. */
export interface ActorChoice {
  readonly actor?: string;
  readonly baseUrl?: string;
  readonly model?: string;
  readonly dialect?: "tools" | "text";
}

export interface Profile extends Omit<Settings, "base_url" | "default_url" | "weights"> {
  readonly name: string;
  readonly model: string;
  readonly concurrency: number;
  readonly vision: boolean;
  /** Where the model runs: behind an address, or in this process. */
  readonly source: Address | Weights;
}

/** Makes no model call and downloads nothing. It may ask an endpoint which models it has. */
export async function loadProfile(choice: ActorChoice): Promise<Profile> {
  const fromEnvironment = process.env.OPENAI_BASE_URL || undefined;
  const reference = choice.actor ?? ((choice.baseUrl ?? choice.model ?? fromEnvironment) === undefined ? "qwen" : null);
  const layers = layersOf(reference);
  const flags = { name: "flags", data: { model: choice.model, dialect: choice.dialect }, locate: () => null };
  const { base_url, default_url, weights, ...settings } = validate(settingsSchema, [...layers, flags]);
  const name = reference === null ? "endpoint" : basename(reference).replace(/\.ya?ml$/, "");

  if (weights !== null) {
    if ((choice.baseUrl ?? base_url ?? choice.model) !== undefined) {
      throw new UsageError(`the actor "${name}" runs inside hmm and takes no address or model: give one or the other`);
    }
    const origin = layers.findLast(({ data }) => isRecord(data) && "weights" in data)?.name ?? ".";
    const source = await findWeights(weights, dirname(origin));
    const { concurrency = 1, grammar = true } = settings;
    return { ...settings, name, source, model: source.name, concurrency, grammar, vision: false };
  }

  const url = choice.baseUrl ?? base_url ?? fromEnvironment ?? default_url;
  if (url === undefined) throw new UsageError("the endpoint has no address: give --base-url, or set OPENAI_BASE_URL");
  const source = parseAddress(url);
  const model = settings.model ?? (process.env.OPENAI_MODEL || (await soleModel(source)));
  return { ...settings, name, source, model, concurrency: settings.concurrency ?? 4, vision: settings.vision ?? true };
}

/** All of the profile that affects results, and nothing that ties a run to an address or a machine. */
export function describeActor(profile: Profile): Experiment["actor"] {
  const { dialect, scripted, sampling, max_tokens, send_seed, extra_body, thinks, thinking, source } = profile;
  const embedded = source.kind === "endpoint" ? {} : { weights: describeWeights(source), context: profile.context };
  const model = withoutPath(profile.model);
  const { coordinates, grammar = false } = profile;
  const optional = {
    ...embedded,
    ...(coordinates !== "pixels" && { coordinates }),
    ...(grammar === (source.kind === "endpoint") && { grammar }),
  };
  return { model, dialect, scripted, sampling, max_tokens, send_seed, extra_body, thinks, thinking, ...optional };
}

function layersOf(reference: string | null): Layer[] {
  if (reference === null) return [];
  const isProfile = shippedNames("actors").includes(reference) || [".yaml", ".yml"].includes(extname(reference));
  if (isProfile || !namesWeights(reference)) return readExtended("actors", reference);
  // Nothing is known of these weights, and any model can write text.
  return [{ name: ".", data: { weights: reference, dialect: "text", max_tokens: 2048 }, locate: () => null }];
}

async function soleModel(address: Address): Promise<string> {
  const { listModels } = await import("./endpoint/client.js");
  const models = await listModels(address);
  if (!Array.isArray(models)) {
    throw new UsageError(
      models.missing ? `${address.shown} lists no models: check the address, or give --model` : models.reason,
    );
  }
  const ids = models.map(({ id }) => id);
  const [model] = ids;
  if (model !== undefined && models.length === 1) return model;
  const some = models.length > 0 ? ` (${ids.slice(0, 5).join(", ")}${models.length > 5 ? ", ..." : ""})` : "";
  throw new UsageError(`${address.shown} lists ${models.length} models${some}: name one with --model`);
}
