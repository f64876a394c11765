import { z } from "zod";
import { pricesSchema } from "../ledger/manifest.js";

const OWN_FIELDS = [
  "model",
  "messages",
  "tools",
  "stream",
  "stream_options",
  "n",
  "max_tokens",
  "max_completion_tokens",
];

const bodyFields = z
  .record(z.string(), z.json())
  .refine((fields) => !OWN_FIELDS.some((name) => name in fields), `hmm itself sets ${OWN_FIELDS.join(", ")}`);

const sampling = z.strictObject({
  temperature: z.number().nonnegative().optional(),
  top_p: z.number().positive().max(1).optional(),
  top_k: z.int().optional(),
  min_p: z.number().nonnegative().max(1).optional(),
  presence_penalty: z.number().optional(),
  frequency_penalty: z.number().optional(),
});

const DAY_S = 86_400;

/** An actor's YAML file. docs/actors.md explains each key. */
export const settingsSchema = z.strictObject({
  model: z.string().min(1).optional(),
  base_url: z.string().optional(),
  default_url: z.string().optional(),
  weights: z.string().min(1).nullable().default(null),
  context: z.int().min(256).default(8192),
  dialect: z.enum(["tools", "text"]).default("tools"),
  grammar: z.boolean().optional(),
  vision: z.boolean().optional(),
  coordinates: z.enum(["pixels", "thousandths"]).default("pixels"),
  scripted: z.boolean().default(false),
  sampling: sampling.default({}),
  max_tokens: z.int().positive().default(8192),
  max_tokens_field: z.enum(["max_tokens", "max_completion_tokens"]).default("max_tokens"),
  send_seed: z.boolean().default(true),
  extra_body: bodyFields.default({}),
  thinks: z.boolean().default(true),
  thinking: z.strictObject({ on: bodyFields, off: bodyFields }).nullable().default(null),
  concurrency: z.int().positive().optional(),
  call_timeout_s: z.number().positive().max(DAY_S).default(900),
  retries: z.int().nonnegative().default(4),
  retry_budget_s: z.number().nonnegative().max(DAY_S).default(180),
  prices: pricesSchema.nullable().default(null),
});

export type Settings = z.infer<typeof settingsSchema>;
export type Sampling = z.infer<typeof sampling>;
