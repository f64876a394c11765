import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { z } from "zod";
import { limitsSchema } from "../bench/limits.js";
import { UsageError } from "../config/errors.js";
import { isRecord } from "../config/objects.js";
import { type Layer, readLayer, validate } from "../config/yaml.js";
import { SPLITS } from "../ledger/manifest.js";

const positive = z.int().positive();

/** The keys of a config file. Each flag of `hmm run` sets the key of its name. */
export const runSchema = z.strictObject({
  bench: z.string().optional(),
  arms: z.array(z.string()).min(1).default(["native", "cot-only", "chisel"]),
  split: z.enum(SPLITS).default("test"),
  limit: positive.optional(),
  repeats: positive.max(1000).default(1),
  out: z.string().min(1).optional(),
  actor: z.string().optional(),
  base_url: z.string().optional(),
  model: z.string().optional(),
  dialect: z.enum(["tools", "text"]).optional(),
  host: z.string().default("builtin"),
  concurrency: positive.max(1000).optional(),
  budget: positive.optional(),
  shard: z.string().optional(),
  queue: z.string().optional(),
  lease: z.number().min(1).max(3600).default(15),
  sandbox: z.enum(["bubblewrap", "none"]).default("bubblewrap"),
  seed: z.int().default(0),
  epsilon: z.number().min(0).max(100).default(0),
  public_tests: z.enum(["first", "all"]).optional(),
  partition: z.enum(["official", "seeded"]).optional(),
  observe: z.enum(["screenshot", "text"]).optional(),
  browser: z.string().optional(),
  limits: limitsSchema.default({}),
  host_files: z.array(z.string()).default([]),
});

export type RunSettings = z.infer<typeof runSchema> & { readonly bench: string; readonly config?: string };
export type RunOptions = z.input<typeof runSchema> & { readonly config?: string };

/** Lays the flags over the config file, and that over a command's own defaults. */
export function readSettings({ config, ...flags }: RunOptions, defaults: RunOptions = {}): RunSettings {
  const given = (data: RunOptions): Layer => ({ name: config ?? "flags", data, locate: () => null });
  const layers = [given(defaults), ...(config === undefined ? [] : [withPathsBeside(readLayer(config))]), given(flags)];
  const { bench, ...settings } = validate(runSchema, layers);
  if (bench === undefined) throw new UsageError("no benchmark was named: add --bench, such as --bench mbpp");
  return { bench, config, ...settings };
}

/** A config file means the files that lie beside it, from whichever folder it is used. */
function withPathsBeside(layer: Layer): Layer {
  if (!isRecord(layer.data)) throw new UsageError(`${layer.name}: expected settings, such as "bench: mbpp"`);
  const beside = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(beside);
    if (typeof value !== "string" || !/[./]/.test(value)) return value;
    const path = resolve(dirname(layer.name), value);
    return existsSync(path) ? path : value;
  };
  const { bench, arms, actor, host, host_files } = layer.data;
  const paths = Object.entries({ bench, arms, actor, host, host_files }).map(([key, value]) => [key, beside(value)]);
  return { ...layer, data: { ...layer.data, ...Object.fromEntries(paths) } };
}
