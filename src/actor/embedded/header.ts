import { buildGgufHeader, type GGUFTypedMetadata, GGUFValueType as Type } from "@huggingface/gguf";
import type { Checkpoint } from "./checkpoint.js";

export interface Entry {
  readonly name: string;
  /** Innermost side first. */
  readonly shape: readonly number[];
  readonly type: number;
  readonly bytes: number;
}

const ALIGNMENT = 32;
const TOKEN_TYPES = { normal: 1, control: 3, added: 4, unused: 5 };
const MOSTLY_Q8_0 = 7;

const uint = (value: number) => ({ value, type: Type.UINT32 });
const float = (value: number) => ({ value, type: Type.FLOAT32 });
const text = (value: string) => ({ value, type: Type.STRING });
const list = (value: unknown[], subType: Type) => ({ value, type: Type.ARRAY, subType });

/** All of a GGUF file that comes before the first tensor's data. */
export async function ggufHeader(checkpoint: Checkpoint, entries: readonly Entry[]): Promise<Uint8Array> {
  const metadata = {
    version: uint(3),
    tensor_count: { value: BigInt(entries.length), type: Type.UINT64 },
    ...modelKeys(checkpoint),
    ...tokenizerKeys(checkpoint),
  } as unknown as GGUFTypedMetadata;
  const table = tensorTable(entries);
  const header = await buildGgufHeader(table, metadata, { littleEndian: true, tensorInfoByteRange: [0, table.size] });
  return new Uint8Array(await header.arrayBuffer());
}

export function padded(bytes: number): number {
  return Math.ceil(bytes / ALIGNMENT) * ALIGNMENT;
}

function modelKeys({ config }: Checkpoint): object {
  const headSize = config.head_dim ?? config.hidden_size / config.num_attention_heads;
  return {
    "general.architecture": text("llama"),
    "general.file_type": uint(MOSTLY_Q8_0),
    "general.quantization_version": uint(2),
    "llama.vocab_size": uint(config.vocab_size),
    "llama.block_count": uint(config.num_hidden_layers),
    "llama.context_length": uint(config.max_position_embeddings),
    "llama.embedding_length": uint(config.hidden_size),
    "llama.feed_forward_length": uint(config.intermediate_size),
    "llama.attention.head_count": uint(config.num_attention_heads),
    "llama.attention.head_count_kv": uint(config.num_key_value_heads ?? config.num_attention_heads),
    "llama.attention.key_length": uint(headSize),
    "llama.attention.value_length": uint(headSize),
    "llama.attention.layer_norm_rms_epsilon": float(config.rms_norm_eps),
    "llama.rope.dimension_count": uint(headSize),
    "llama.rope.freq_base": float(config.rope_parameters?.rope_theta ?? config.rope_theta),
  };
}

function tokenizerKeys({ config, tokenizer, preTokenizer, chat }: Checkpoint): object {
  const tokens = Array.from({ length: config.vocab_size }, (_, id) => `[PAD${id}]`);
  const types = tokens.map(() => TOKEN_TYPES.unused);
  for (const [content, id] of Object.entries(tokenizer.model.vocab)) {
    tokens[id] = content;
    types[id] = TOKEN_TYPES.normal;
  }
  for (const { content, id, special } of tokenizer.added_tokens) {
    tokens[id] = content;
    types[id] = special ? TOKEN_TYPES.control : TOKEN_TYPES.added;
  }
  return {
    "tokenizer.ggml.model": text("gpt2"),
    "tokenizer.ggml.pre": text(preTokenizer),
    "tokenizer.ggml.tokens": list(tokens, Type.STRING),
    "tokenizer.ggml.token_type": list(types, Type.INT32),
    "tokenizer.ggml.merges": list(tokenizer.model.merges, Type.STRING),
    "tokenizer.ggml.bos_token_id": uint(tokens.indexOf(chat.bos_token ?? chat.eos_token)),
    "tokenizer.ggml.eos_token_id": uint(tokens.indexOf(chat.eos_token)),
    "tokenizer.ggml.add_bos_token": { value: chat.add_bos_token, type: Type.BOOL },
    "tokenizer.chat_template": text(chat.chat_template),
  };
}

function tensorTable(entries: readonly Entry[]): Blob {
  const u32 = (value: number) => Uint32Array.of(value);
  const u64 = (value: number) => BigUint64Array.of(BigInt(value));
  let offset = 0;
  const rows = entries.flatMap(({ name, shape, type, bytes }) => {
    const row = [u64(name.length), name, u32(shape.length), ...shape.map(u64), u32(type), u64(offset)];
    offset += padded(bytes);
    return row;
  });
  return new Blob(rows);
}
