import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { z } from "zod";
import { download, hashFile } from "../../config/download.js";
import { messageOf, UsageError } from "../../config/errors.js";
import { readText, writeWhole } from "../../config/files.js";
import { fingerprint } from "../../config/hash.js";
import { cached } from "../../config/paths.js";
import { remark } from "../../terminal/text.js";
import { readCheckpoint, readConfig, readJsonAs } from "./checkpoint.js";
import type { HubWeights, Weights } from "./weights.js";

/** Where the weights are as a GGUF file, or will be once they are fetched and converted. */
export function ggufPath(weights: Weights): string {
  if (weights.kind === "gguf") return weights.path;
  const identity = weights.kind === "hub" ? [weights.name, weights.revision, weights.files] : weights.files;
  return cached("models", fingerprint(identity).slice(0, 16), "model.gguf");
}

/** Downloads and converts whatever the cache lacks, or holds damaged. */
export async function ensureGguf(weights: Weights): Promise<{ path: string; sha256: string }> {
  const path = ggufPath(weights);
  if (weights.kind === "gguf") return { path, sha256: Object.values(weights.files).join() };
  const record = `${path}.sha256`;
  const known = existsSync(path) && existsSync(record) ? readText(record) : null;
  if (known !== null && known === (await hashFile(path))) return { path, sha256: known };
  if (weights.kind === "hub") {
    remark(
      `Downloading ${weights.name}${weights.size ? ` (${weights.size})` : ""} from ${hub()} into ${dirname(path)}`,
    );
    if (weights.gguf) await fetchFile(weights, weights.gguf, path);
    else await convert(await fetchCheckpoint(weights, dirname(path)), path);
  } else await convert(weights.path, path);
  const sha256 = await hashFile(path);
  writeWhole(record, sha256);
  return { path, sha256 };
}

async function convert(folder: string, path: string): Promise<void> {
  const { writeGguf } = await import("./convert.js");
  const checkpoint = readCheckpoint(folder);
  remark("Converting the checkpoint to GGUF, once");
  await writeGguf(checkpoint, path);
}

async function fetchCheckpoint(weights: HubWeights, folder: string): Promise<string> {
  const get = async (file: string): Promise<string> => {
    const path = join(folder, file);
    if (!existsSync(path) || (await hashFile(path)) !== weights.files[file]) await fetchFile(weights, file, path);
    return path;
  };
  await get("config.json");
  // Another architecture is refused before its gigabytes are fetched.
  readConfig(folder);
  await get("tokenizer.json");
  if (!readText(await get("tokenizer_config.json")).includes('"chat_template"')) await get("chat_template.jinja");
  await get("model.safetensors").catch(async (error) => {
    const index = await get("model.safetensors.index.json").catch(() => Promise.reject(error));
    const shards = z.object({ weight_map: z.record(z.string(), z.string().regex(/^model[\w-]*\.safetensors$/)) });
    for (const shard of new Set(Object.values(readJsonAs(index, shards).weight_map))) await get(shard);
  });
  return folder;
}

async function fetchFile({ name, repo, revision, files }: HubWeights, file: string, path: string): Promise<void> {
  const url = `${hub()}/${repo}/resolve/${revision}/${file}`;
  await download(url, path, files[file] ?? null).catch((error) => {
    const smaller = name.includes("SmolLM2") ? "--actor with the files on disk" : "--actor smol for a small model";
    throw new UsageError(`cannot download ${url} (${messageOf(error)}): use ${smaller}, or --base-url for a server`);
  });
}

function hub(): string {
  return (process.env.HF_ENDPOINT || "https://huggingface.co").replace(/\/+$/, "");
}
