import { existsSync, linkSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { messageOf, UsageError } from "../config/errors.js";
import { writeWhole } from "../config/files.js";
import { agreedManifest } from "./agreement.js";
import { lockArm } from "./lock.js";
import { hasManifest, type Manifest, readManifest, writeManifest } from "./manifest.js";
import { chainFile, chainsOf } from "./reader.js";
import { missingShards, shardOfChain } from "./shards.js";

/** The directory that each chain comes from. */
type Sources = ReadonlyMap<string, string>;

/** Whether these paths are to be read as one run: there are several, and a shard is among them. */
export function areShards(paths: readonly string[]): boolean {
  return paths.length > 1 && paths.some((path) => hasManifest(path) && missingShards(path) !== null);
}

/**
 * Copies shards into one ordinary run directory, and gives its path. No line is rewritten, so each chain keeps the
 * hashes that its machine made. A directory that holds anything which the shards do not is never written to.
 */
export async function mergeShards(dirs: readonly string[], out?: string): Promise<string> {
  const parts = dirs.map((dir) => ({ dir, manifest: readManifest(dir) }));
  const manifest = agreedManifest(parts);
  const sources = sourcesOf(dirs);
  const target = out ?? freeName(manifest, sources);
  const releases: (() => void)[] = [];
  try {
    mkdirSync(join(target, "ledger"), { recursive: true });
    for (const arm of Object.keys(manifest.arms)) releases.push(await lockArm(target, arm));
    const own = chainBeyond(target, sources);
    if (own) throw new UsageError(`${join(target, chainFile(own))} holds what these shards do not: use another --out`);
    writeManifest(target, manifest);
    for (const [chain, dir] of sources) writeWhole(join(target, chainFile(chain)), bytesOf(dir, chain));
    // After the chains, so that a shard which is still running has every text that its copy names.
    for (const dir of dirs) shareTranscripts(dir, target);
    return target;
  } catch (error) {
    throw error instanceof UsageError ? error : new UsageError(`cannot merge into ${target}: ${messageOf(error)}`);
  } finally {
    for (const release of releases) release();
  }
}

function sourcesOf(dirs: readonly string[]): Sources {
  const sources = new Map<string, string>();
  let division: { dir: string; count: number } | undefined;
  for (const dir of dirs) {
    for (const chain of chainsOf(dir)) {
      const shard = shardOfChain(chain);
      if (!shard) throw new UsageError(`${dir} was run without --shard, so it overlaps any shard: aggregate it alone`);
      const { index, count } = shard;
      division ??= { dir, count };
      if (division.count !== count) {
        throw new UsageError(
          `the shards do not match: ${division.dir} is one of ${division.count}, and ${dir} one of ${count}, so they may overlap`,
        );
      }
      const twin = sources.get(chain);
      if (twin)
        throw new UsageError(`${twin} and ${dir} overlap: both hold shard ${index}/${count}. Name only one of them`);
      sources.set(chain, dir);
    }
  }
  return sources;
}

function freeName({ experiment: { benchmark, split } }: Manifest, sources: Sources): string {
  for (let number = 1; ; number++) {
    const dir = join("runs", `${benchmark}-${split}-merged${number > 1 ? `-${number}` : ""}`);
    if (!chainBeyond(dir, sources)) return dir;
  }
}

/** A chain of `dir` that is not an earlier state of one of the sources, and that a merge would therefore lose. */
function chainBeyond(dir: string, sources: Sources): string | undefined {
  return chainsOf(dir).find((chain) => {
    const source = sources.get(chain);
    if (source === undefined) return true;
    const held = bytesOf(dir, chain);
    // A torn last line is dropped when its shard resumes.
    const whole = held.lastIndexOf("\n") + 1;
    return !bytesOf(source, chain).subarray(0, whole).equals(held.subarray(0, whole));
  });
}

function bytesOf(dir: string, chain: string): Buffer {
  return readFileSync(join(dir, chainFile(chain)));
}

/** A transcript never changes, so a hard link will do where the file system allows one. */
function shareTranscripts(dir: string, target: string): void {
  const [from, to] = [join(dir, "transcripts"), join(target, "transcripts")];
  if (!existsSync(from)) return;
  mkdirSync(to, { recursive: true });
  for (const name of readdirSync(from).filter((file) => file.endsWith(".json") && !existsSync(join(to, file)))) {
    try {
      linkSync(join(from, name), join(to, name));
    } catch {
      writeWhole(join(to, name), readFileSync(join(from, name)));
    }
  }
}
