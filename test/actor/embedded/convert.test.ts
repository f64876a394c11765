import { once } from "node:events";
import { existsSync, readFileSync, truncateSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { basename, join } from "node:path";
import { GGMLQuantizationType, gguf } from "@huggingface/gguf";
import fc from "fast-check";
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { ensureGguf } from "../../../src/actor/embedded/cache.js";
import { fromHalf, quantize } from "../../../src/actor/embedded/quantize.js";
import { findWeights } from "../../../src/actor/embedded/weights.js";
import { openActor } from "../../../src/actor/open.js";
import { loadProfile } from "../../../src/actor/profile.js";
import { scratch } from "../../support/cli.js";

beforeEach(() => {
  vi.stubEnv("XDG_CACHE_HOME", scratch());
  vi.spyOn(process.stderr, "write").mockReturnValue(true);
});
afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

const Q = "model.layers.0.self_attn.q_proj.weight";
const K = "model.layers.0.self_attn.k_proj.weight";
const numberedRows = (rows) => Float32Array.from({ length: rows * 32 }, (_, at) => 127 * (at >> 5));
const TENSORS = {
  [Q]: { dtype: "F32", shape: [8, 32], data: numberedRows(8) },
  [K]: { dtype: "F32", shape: [4, 32], data: numberedRows(4) },
  "model.norm.weight": { dtype: "BF16", shape: [3], data: Uint16Array.of(0x3f80, 0xc000, 0x3e80) },
  "model.layers.0.input_layernorm.weight": { dtype: "F16", shape: [3], data: Uint16Array.of(0x3c00, 0xc000, 0x0001) },
};

function safetensors(tensors) {
  let end = 0;
  const entries = Object.entries(tensors).map(([name, { data, ...entry }]) => {
    end += data.byteLength;
    return [name, { ...entry, data_offsets: [end - data.byteLength, end] }];
  });
  const header = Buffer.from(JSON.stringify({ __metadata__: {}, ...Object.fromEntries(entries) }));
  const parts = [BigUint64Array.of(BigInt(header.length)), header, ...Object.values(tensors).map(({ data }) => data)];
  return Buffer.concat(parts.map((part) => Buffer.from(part.buffer, part.byteOffset, part.byteLength)));
}

function checkpoint({ config = {}, tensors = TENSORS, pre = "ByteLevel" } = {}) {
  const folder = scratch();
  const write = (name, value) => writeFileSync(join(folder, name), JSON.stringify(value));
  write("config.json", {
    architectures: ["LlamaForCausalLM"],
    ...{ hidden_size: 8, intermediate_size: 8, num_hidden_layers: 1, num_attention_heads: 2, num_key_value_heads: 1 },
    ...{ max_position_embeddings: 64, vocab_size: 4, rms_norm_eps: 1e-5, ...config },
  });
  write("tokenizer.json", {
    added_tokens: [{ id: 2, content: "<end>", special: true }],
    pre_tokenizer: { type: pre },
    model: { vocab: { a: 0, é: 1 }, merges: [["a", "é"]] },
  });
  write("tokenizer_config.json", { eos_token: { content: "<end>" }, chat_template: "{{ messages }}" });
  writeFileSync(join(folder, "model.safetensors"), safetensors(tensors));
  return folder;
}

const ensure = async (reference) => ensureGguf(await findWeights(reference, "."));

async function hubServing(folder) {
  const asked = [];
  const server = createServer(({ url }, response) => {
    asked.push(basename(url));
    const file = join(folder, basename(url));
    if (existsSync(file)) response.end(readFileSync(file));
    else response.writeHead(404).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  vi.stubEnv("HF_ENDPOINT", `http://127.0.0.1:${server.address().port}`);
  vi.stubEnv("no_proxy", "127.0.0.1");
  return asked;
}

test("a checkpoint becomes a GGUF file that another reader agrees with", async () => {
  const { path } = await ensure(checkpoint());
  const { metadata, tensorInfos, tensorDataOffset } = await gguf(path, { allowLocalFile: true });
  expect(metadata).toMatchObject({
    "llama.attention.head_count_kv": 1,
    "llama.rope.dimension_count": 4,
    "tokenizer.ggml.tokens": ["a", "é", "<end>", "[PAD3]"],
    "tokenizer.ggml.token_type": [1, 1, 3, 5],
    "tokenizer.ggml.merges": ["a é"],
    "tokenizer.ggml.eos_token_id": 2,
  });
  const file = readFileSync(path);
  const values = tensorInfos.map(({ name, dtype, shape, offset }) => {
    const start = Number(tensorDataOffset + offset);
    const rowScale = (_, row) => fromHalf(file.readUInt16LE(start + 34 * row));
    const float = (_, at) => file.readFloatLE(start + 4 * at);
    return [name, Array.from({ length: Number(shape.at(-1)) }, dtype === GGMLQuantizationType.Q8_0 ? rowScale : float)];
  });
  expect(Object.fromEntries(values)).toEqual({
    "blk.0.attn_q.weight": [0, 2, 1, 3, 4, 6, 5, 7],
    "blk.0.attn_k.weight": [0, 2, 1, 3],
    "output_norm.weight": [1, -2, 0.25],
    "blk.0.attn_norm.weight": [1, -2, 2 ** -24],
  });
});

test("a quantized value is within half a step of the original, and the rounding of its scale", () => {
  const blocks = fc.float32Array({ minLength: 32, maxLength: 32, min: -1000, max: 1000, noNaN: true });
  const property = fc.property(blocks, (block) => {
    const bytes = Buffer.from(quantize(block));
    const scale = fromHalf(bytes.readUInt16LE(0));
    const worst = Math.max(...block.map((value, at) => Math.abs(value - scale * bytes.readInt8(2 + at))));
    expect(worst).toBeLessThanOrEqual(0.57 * scale + 128 * 2 ** -25);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test.each([
  [{ config: { architectures: ["Qwen2ForCausalLM"] } }, /this is Qwen2ForCausalLM/],
  [{ config: { rope_scaling: { rope_type: "llama3" } } }, /rope_scaling/],
  [{ pre: "Metaspace" }, /Metaspace/],
  [{ tensors: { "lm_head.bias": TENSORS[K] } }, /lm_head.bias is not converted/],
  [{ tensors: { [K]: { ...TENSORS[K], dtype: "I32" } } }, /not F32, F16 or BF16/],
])("what would not convert faithfully is refused by name (%#)", async (change, message) => {
  await expect(ensure(checkpoint(change))).rejects.toThrow(message);
});

test.each([0, 20, 900])("weights that end after %i bytes are refused", async (length) => {
  const folder = checkpoint();
  truncateSync(join(folder, "model.safetensors"), length);
  await expect(ensure(folder)).rejects.toThrow(/cut short/);
});

test("a hub checkpoint is fetched once, and again if the cache is damaged", async () => {
  const asked = await hubServing(checkpoint());
  const first = await ensure("someone/tiny");
  expect([await ensure("someone/tiny"), asked.length]).toEqual([first, 4]);
  truncateSync(first.path, 10);
  expect([await ensure("someone/tiny"), asked.length]).toEqual([first, 8]);
});

test("a pinned file with other bytes is refused", async () => {
  await hubServing(checkpoint());
  await expect(ensure("HuggingFaceTB/SmolLM2-360M-Instruct")).rejects.toThrow(/config.json \(its sha256 is not/);
});

test("the default actor says what it downloads, and what to do when it cannot", async () => {
  await hubServing(scratch());
  await expect(openActor(await loadProfile({ actor: "qwen" }))).rejects.toThrow(/404.*--actor smol.*--base-url/);
  expect(process.stderr.write).toHaveBeenCalledWith(expect.stringMatching(/^Downloading .*Q4_K_M.gguf \(2.7 GB\)/));
});

test("a file that is not GGUF gets one line", async () => {
  const actor = join(scratch(), "page.gguf");
  writeFileSync(actor, "<html>Not found</html>");
  await expect(openActor(await loadProfile({ actor }))).rejects.toThrow(/^cannot load page.gguf: .+$/);
});
