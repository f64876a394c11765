import { existsSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { UsageError } from "../config/errors.js";
import { readJson, writeWhole } from "../config/files.js";
import { isRecord } from "../config/objects.js";

export const FORMAT = 1;
export const SPLITS = ["train", "validation", "test", "all"] as const;

const ids = z.array(z.string());

/** `sha256` is the fingerprint of the other four fields. */
const partition = z.object({
  train: ids,
  validation: ids,
  test: ids,
  families: z.record(z.string(), z.string()),
  sha256: z.string(),
});

/** Money for a million tokens. */
export const pricesSchema = z.strictObject({
  input: z.number().nonnegative(),
  output: z.number().nonnegative(),
  cached_input: z.number().nonnegative().optional(),
  currency: z.string().default("USD"),
});

/** All that the arms of a directory share. It is fixed before the first call, and every chain is bound to it. */
const experiment = z.object({
  benchmark: z.string(),
  data_sha256: z.string(),
  protocol: z.record(z.string(), z.unknown()),
  split: z.enum(SPLITS),
  limit: z.int().positive().nullable(),
  repeats: z.int().positive(),
  seed: z.int(),
  /** Points of success rate that the quality gates forgive. */
  epsilon: z.number().nonnegative(),
  actor: z.looseObject({ model: z.string(), dialect: z.string(), scripted: z.boolean() }),
  /** `files` maps each declared file of the user's harness to its sha256. */
  host: z.looseObject({ name: z.string(), files: z.record(z.string(), z.string()) }),
  sandbox: z.string(),
  partition,
  tasks: ids,
});

/** What the search for a frozen arm saw and cost. */
export const developmentSchema = z.object({
  data_sha256: z.string(),
  partition_sha256: z.string(),
  model: z.string(),
  /** C_dev: every call of the search, failed proposals and abandoned attempts included. */
  tokens: z.int().nonnegative(),
  /** Against the arm that the search began from, on validation. Zero if that arm was kept. */
  saved_per_task: z.number(),
});

const arm = z.object({
  /** The name or path that it was loaded from. */
  source: z.string(),
  /** The arm that it is to be judged against, besides native. */
  control: z.string().nullable(),
  settings: z.record(z.string(), z.unknown()),
  /** The fingerprint of `settings`. */
  fingerprint: z.string(),
  development: developmentSchema.optional(),
});

const manifestSchema = z.object({
  format: z.literal(FORMAT),
  hmm: z.string(),
  experiment,
  arms: z.record(z.string(), arm),
  /** The flags that named the benchmark, the actor and the host, less any address. They are a hint, not evidence. */
  flags: z.array(z.string()).optional(),
  prices: pricesSchema.nullable(),
  server: z.object({ model: z.string().nullable(), version: z.string().nullable() }).nullable(),
  /** How many other configurations this user had run on this test split with this actor. Null off the test split. */
  earlier_configurations: z.int().nonnegative().nullable(),
});

export type Manifest = z.infer<typeof manifestSchema>;
export type Experiment = z.infer<typeof experiment>;
export type ArmRecord = z.infer<typeof arm>;
export type Development = z.infer<typeof developmentSchema>;
export type Partition = z.infer<typeof partition>;
export type Prices = z.infer<typeof pricesSchema>;
export type Split = (typeof SPLITS)[number];

export function hasManifest(dir: string): boolean {
  return existsSync(join(dir, "run.json"));
}

export function readManifest(dir: string): Manifest {
  if (!hasManifest(dir)) throw new UsageError(`${dir} is not a run directory: it has no run.json`);
  const file = join(dir, "run.json");
  const data = readJson(file);
  if (isRecord(data) && typeof data.format === "number" && data.format > FORMAT) {
    throw new UsageError(`${file} has format ${data.format}, and this hmm reads up to ${FORMAT}: upgrade hmm`);
  }
  const result = manifestSchema.safeParse(data);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  throw new UsageError(`${file} is damaged at "${issue?.path.join(".")}": ${issue?.message}`);
}

export function writeManifest(dir: string, manifest: Manifest): void {
  writeWhole(join(dir, "run.json"), `${JSON.stringify(manifest, null, 2)}\n`);
}

export function tasksOf({ train, validation, test }: Partition, split: Split): string[] {
  return { train, validation, test, all: [...train, ...validation, ...test] }[split];
}

export function observesScreenshots(protocol: Experiment["protocol"]): boolean {
  return protocol.observe === "screenshot";
}
