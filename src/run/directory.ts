import { mkdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf, UsageError } from "../config/errors.js";
import { brief, differences } from "../config/objects.js";
import { packaged } from "../config/paths.js";
import { armOfChain } from "../ledger/chain.js";
import { tryLock } from "../ledger/lock.js";
import { FORMAT, hasManifest, type Manifest, readManifest, writeManifest } from "../ledger/manifest.js";
import { chainFile, chainsOf } from "../ledger/reader.js";
import { openWriter, type Writer } from "../ledger/writer.js";
import { type Books, readBooks } from "./books.js";

export type Plan = Pick<Manifest, "experiment" | "arms" | "flags" | "prices" | "earlier_configurations">;

/** A run directory, with the chains of some arms locked and open for writing. */
export interface Directory {
  readonly manifest: Manifest;
  chain(arm: string): { readonly books: Books; readonly writer: Writer };
  close(): void;
}

/** Creates the directory or joins it. Refuses settings that differ from those that its evidence was made under. */
export async function openDirectory(dir: string, plan: Plan): Promise<Directory> {
  const closers: (() => void)[] = [];
  const close = (): void => {
    for (const closer of closers.splice(0).reverse()) closer();
  };
  const locked = new Set<string>();
  const lock = async (arm: string): Promise<void> => {
    if (locked.has(arm)) return;
    const release = await tryLock(dir, `arm ${arm}`);
    if (!release) throw new UsageError(`another hmm is running the arm ${arm} in ${dir}: wait for it, or stop it`);
    locked.add(arm);
    closers.push(release);
  };
  try {
    create(dir);
    for (const arm of Object.keys(plan.arms)) await lock(arm);
    const manifest = await amend(dir, async (stored) => reconcile(dir, stored, plan, lock));
    const chains = new Map<string, { books: Books; writer: Writer }>();
    for (const arm of Object.keys(plan.arms)) {
      const books = await readBooks(dir, manifest, arm);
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

/** A change is refused once anything was spent under the old settings. Before that, it is a typing slip put right. */
async function reconcile(
  dir: string,
  stored: Manifest | null,
  plan: Plan,
  lock: (arm: string) => Promise<void>,
): Promise<Manifest> {
  const { version } = JSON.parse(readFileSync(packaged("package.json"), "utf8"));
  const fresh: Manifest = { format: FORMAT, hmm: version, ...plan, server: null };
  if (!stored && chainsOf(dir).length > 0)
    throw new UsageError(`${dir} has a ledger but no run.json: use another --out`);
  if (!stored) return fresh;
  const [shared] = differences(stored.experiment, plan.experiment);
  const unspent: string[] = [];
  for (const chain of chainsOf(dir)) {
    const arm = armOfChain(chain);
    const [before, now] = [stored, plan].map(({ arms }) => ({
      ...arms[arm]?.settings,
      control: arms[arm]?.control,
      development: arms[arm]?.development,
    }));
    const change = shared ?? (plan.arms[arm] && differences(before, now, [arm])[0]);
    if (!change) continue;
    if (!(await readBooks(dir, stored, chain)).blank) {
      throw new UsageError(
        `${dir} was run with ${change.setting} = ${brief(change.left)}, and now it is ${brief(change.right)}: ` +
          "restore that setting, or use another --out",
      );
    }
    await lock(arm);
    unspent.push(chain);
  }
  for (const chain of unspent) rmSync(join(dir, chainFile(chain)));
  if (shared) return fresh;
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
