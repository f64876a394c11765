import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf, UsageError } from "../config/errors.js";
import { brief } from "../config/objects.js";
import { VERSION } from "../config/version.js";
import { armOfChain } from "../ledger/chain.js";
import { firstDifference } from "../ledger/difference.js";
import { lockArm, tryLock } from "../ledger/lock.js";
import { FORMAT, hasManifest, type Manifest, readManifest, writeManifest } from "../ledger/manifest.js";
import { chainFile, chainsOf } from "../ledger/reader.js";
import { chainOf, checkDivision, type Shard } from "../ledger/shards.js";
import { openWriter, type Writer } from "../ledger/writer.js";
import { type ArmBooks, readArmBooks, readBooks } from "./books.js";

export type Plan = Pick<Manifest, "experiment" | "arms" | "flags" | "prices" | "earlier_configurations">;

/** A run directory, with the chains of some arms locked and open for writing. */
export interface Directory {
  readonly manifest: Manifest;
  chain(arm: string): { readonly books: ArmBooks; readonly writer: Writer };
  close(): void;
}

/** Creates the directory or joins it. Refuses settings that differ from those that its evidence was made under. */
export async function openDirectory(dir: string, plan: Plan, shard?: Shard): Promise<Directory> {
  const closers: (() => void)[] = [];
  const close = (): void => {
    for (const closer of closers.splice(0).reverse()) closer();
  };
  const locked = new Set<string>();
  const lock = async (arm: string): Promise<void> => {
    if (locked.has(arm)) return;
    closers.push(await lockArm(dir, arm));
    locked.add(arm);
  };
  try {
    create(dir);
    for (const arm of Object.keys(plan.arms)) await lock(arm);
    const manifest = await amend(dir, async (stored) => {
      const outdated = await outdatedChains(dir, stored, { plan, shard });
      for (const chain of outdated) await lock(armOfChain(chain));
      for (const chain of outdated) rmSync(join(dir, chainFile(chain)));
      return reconciled(stored, plan);
    });
    const chains = new Map<string, { books: ArmBooks; writer: Writer }>();
    for (const arm of Object.keys(plan.arms)) {
      const books = await readArmBooks(dir, manifest, chainOf(arm, shard));
      const writer = openWriter(dir, books.end);
      closers.push(writer.close);
      chains.set(arm, { books, writer });
    }
    return { manifest, chain: (arm) => chains.get(arm) ?? fail(arm), close };
  } catch (error) {
    close();
    throw error;
  }
}

/** Changes run.json, which the commands for different arms share. */
export async function amend(dir: string, change: (stored: Manifest | null) => Promise<Manifest>): Promise<Manifest> {
  let release = await tryLock(dir, "run.json");
  for (; !release; release = await tryLock(dir, "run.json")) await sleep(20);
  try {
    const manifest = await change(hasManifest(dir) ? readManifest(dir) : null);
    writeManifest(dir, manifest);
    return manifest;
  } finally {
    release();
  }
}

/**
 * The chains that were begun under other settings. A change is refused once anything was spent under the old ones.
 * Before that, it is a typing slip put right.
 */
export async function outdatedChains(
  dir: string,
  stored: Manifest | null,
  { plan, shard }: { plan: Plan; shard?: Shard },
): Promise<string[]> {
  const chains = chainsOf(dir);
  if (!stored && chains.length > 0) throw new UsageError(`${dir} has a ledger but no run.json: use another --out`);
  if (!stored) return [];
  const outdated: string[] = [];
  for (const chain of chains) {
    const change = firstDifference(stored, plan, [armOfChain(chain)]);
    if (!change) continue;
    if (!(await readBooks(dir, stored, chain)).blank) {
      throw new UsageError(
        `${dir} was run with ${change.setting} = ${brief(change.left)}, and now it is ${brief(change.right)}: ` +
          "restore that setting, or use another --out",
      );
    }
    outdated.push(chain);
  }
  const kept = chains.filter((chain) => !outdated.includes(chain));
  if (shard) checkDivision(dir, kept, shard);
  return outdated;
}

function reconciled(stored: Manifest | null, plan: Plan): Manifest {
  if (!stored || firstDifference(stored, plan, [])) return { format: FORMAT, hmm: VERSION, ...plan, server: null };
  const added = Object.keys(plan.arms).some((arm) => !stored.arms[arm]);
  return {
    ...stored,
    arms: { ...stored.arms, ...plan.arms },
    prices: plan.prices ?? stored.prices,
    earlier_configurations: added ? plan.earlier_configurations : stored.earlier_configurations,
  };
}

function create(dir: string): void {
  try {
    mkdirSync(dir, { recursive: true });
  } catch (error) {
    throw new UsageError(`cannot make the run directory ${dir}: ${messageOf(error)}`);
  }
}

function fail(arm: string): never {
  throw new Error(`the chain of ${arm} is not open`);
}
