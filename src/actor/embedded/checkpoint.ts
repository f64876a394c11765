import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { UsageError } from "../../config/errors.js";
import { readJson, readText } from "../../config/files.js";
import { validate } from "../../config/yaml.js";
import { listTensors, type Tensor } from "./safetensors.js";

const size = z.int().positive();
const USE_GGUF = "give a GGUF file of this model instead";

const configSchema = z.object({
  hidden_size: size,
  intermediate_size: size,
  num_hidden_layers: size,
  num_attention_heads: size,
  num_key_value_heads: size.nullish(),
  head_dim: size.nullish(),
  max_position_embeddings: size,
  vocab_size: size,
  rms_norm_eps: z.number(),
  rope_theta: z.number().default(10_000),
  rope_scaling: z.null(`scaled positions are not converted; ${USE_GGUF}`).optional(),
  rope_parameters: z.object({ rope_theta: z.number(), rope_type: z.literal("default", USE_GGUF).optional() }).nullish(),
});

const step = z.object({ type: z.string(), individual_digits: z.boolean().optional() });

const tokenizerSchema = z.object({
  added_tokens: z.array(z.object({ id: z.int(), content: z.string(), special: z.boolean() })),
  pre_tokenizer: step.extend({ pretokenizers: z.array(step).optional() }).nullable(),
  model: z.object({
    vocab: z.record(z.string(), z.int()),
    merges: z.array(z.union([z.string(), z.array(z.string()).transform((pair) => pair.join(" "))])),
  }),
});

const token = z.union([z.string(), z.object({ content: z.string() }).transform(({ content }) => content)]);

const chatSchema = z.object({
  bos_token: token.nullish(),
  eos_token: token,
  add_bos_token: z.boolean().default(false),
  chat_template: z.string().optional(),
});

/** llama.cpp's names for the ways to cut text before byte-level BPE. */
const PRE_TOKENIZERS: Record<string, string> = { "Digits ByteLevel": "smollm", ByteLevel: "gpt-2" };

export interface Checkpoint {
  readonly config: z.infer<typeof configSchema>;
  readonly tokenizer: z.infer<typeof tokenizerSchema>;
  readonly preTokenizer: string;
  readonly chat: z.infer<typeof chatSchema> & { chat_template: string };
  readonly tensors: readonly Tensor[];
}

/** Reads a Hugging Face checkpoint, and refuses one that would not convert faithfully. */
export function readCheckpoint(folder: string): Checkpoint {
  const config = readConfig(folder);
  const tokenizer = readJsonAs(join(folder, "tokenizer.json"), tokenizerSchema);
  const { pre_tokenizer: pre } = tokenizer;
  const steps = (pre?.pretokenizers ?? [pre]).map((each) => each?.type ?? "none").join(" ");
  const preTokenizer = PRE_TOKENIZERS[steps];
  if (!preTokenizer)
    throw new UsageError(`${folder} has a pre-tokenizer that is not converted (${steps}): ${USE_GGUF}`);
  const chat = readJsonAs(join(folder, "tokenizer_config.json"), chatSchema);
  const templateFile = join(folder, "chat_template.jinja");
  const chat_template = existsSync(templateFile) ? readText(templateFile) : chat.chat_template;
  if (!chat_template) throw new UsageError(`${folder} has no chat template: use an instruction-tuned model`);
  const shards = readdirSync(folder).filter((name) => /^model.*\.safetensors$/.test(name));
  const tensors = shards.sort().flatMap((name) => listTensors(join(folder, name)));
  return { config, tokenizer, preTokenizer, chat: { ...chat, chat_template }, tensors };
}

export function readConfig(folder: string): Checkpoint["config"] {
  const file = join(folder, "config.json");
  const [architecture] = readJsonAs(file, z.object({ architectures: z.array(z.string()) })).architectures;
  if (architecture !== "LlamaForCausalLM") {
    throw new UsageError(`hmm converts only LlamaForCausalLM checkpoints, and this is ${architecture}: ${USE_GGUF}`);
  }
  return readJsonAs(file, configSchema);
}

export function readJsonAs<T>(file: string, schema: z.ZodType<T>): T {
  return validate(schema, [{ name: file, data: readJson(file), locate: () => null }]);
}
