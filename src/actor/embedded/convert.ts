import { appendFileSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { GGMLQuantizationType } from "@huggingface/gguf";
import { UsageError } from "../../config/errors.js";
import type { Checkpoint } from "./checkpoint.js";
import { type Entry, ggufHeader, padded } from "./header.js";
import { BLOCK, BLOCK_BYTES, quantize } from "./quantize.js";
import type { Tensor } from "./safetensors.js";

const NAMES: Record<string, string> = {
  "model.embed_tokens": "token_embd",
  "model.norm": "output_norm",
  lm_head: "output",
  input_layernorm: "attn_norm",
  "self_attn.q_proj": "attn_q",
  "self_attn.k_proj": "attn_k",
  "self_attn.v_proj": "attn_v",
  "self_attn.o_proj": "attn_output",
  post_attention_layernorm: "ffn_norm",
  "mlp.gate_proj": "ffn_gate",
  "mlp.up_proj": "ffn_up",
  "mlp.down_proj": "ffn_down",
};

/** Writes a Llama checkpoint as GGUF, one tensor in memory at a time: matrices as Q8_0, the rest as F32. */
export async function writeGguf(checkpoint: Checkpoint, path: string): Promise<void> {
  const { num_attention_heads: heads, num_key_value_heads: keyHeads } = checkpoint.config;
  const tensors = checkpoint.tensors.filter(({ name }) => !name.endsWith("rotary_emb.inv_freq"));
  const header = await ggufHeader(checkpoint, tensors.map(entryOf));
  const temporary = `${path}.${process.pid}.tmp`;
  mkdirSync(dirname(path), { recursive: true });
  try {
    writeFileSync(temporary, header);
    for (const tensor of tensors) {
      let values = tensor.read();
      if (tensor.name.includes("q_proj")) values = interleave(values, tensor, heads);
      if (tensor.name.includes("k_proj")) values = interleave(values, tensor, keyHeads ?? heads);
      const bytes = isQuantized(tensor) ? quantize(values) : new Uint8Array(values.buffer);
      appendFileSync(temporary, Buffer.concat([bytes], padded(bytes.length)));
    }
    renameSync(temporary, path);
  } finally {
    rmSync(temporary, { force: true });
  }
}

function entryOf(tensor: Tensor): Entry {
  const [, layer, part = ""] = /^(?:model\.layers\.(\d+)\.)?(.+)\.weight$/.exec(tensor.name) ?? [];
  if (!NAMES[part]) throw new UsageError(`the tensor ${tensor.name} is not converted: give a GGUF file instead`);
  const name = `${layer === undefined ? "" : `blk.${layer}.`}${NAMES[part]}.weight`;
  const count = tensor.shape.reduce((product, side) => product * side);
  const shape = tensor.shape.toReversed();
  return isQuantized(tensor)
    ? { name, shape, type: GGMLQuantizationType.Q8_0, bytes: (count / BLOCK) * BLOCK_BYTES }
    : { name, shape, type: GGMLQuantizationType.F32, bytes: count * 4 };
}

function isQuantized({ shape: [, columns] }: Tensor): boolean {
  return columns !== undefined && columns % BLOCK === 0;
}

/** Transformers rotates row i of a head with row i + half; llama.cpp rotates neighbours. */
function interleave(values: Float32Array, { shape: [rows = 0, columns = 0] }: Tensor, heads: number): Float32Array {
  const perHead = rows / heads;
  const reordered = new Float32Array(values.length);
  for (let row = 0; row < rows; row++) {
    const within = row % perHead;
    const from = row - within + (within >> 1) + (within % 2) * (perHead / 2);
    reordered.set(values.subarray(from * columns, (from + 1) * columns), row * columns);
  }
  return reordered;
}
