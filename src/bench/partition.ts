import { fingerprint, sha256 } from "../config/hash.js";
import type { Partition } from "../ledger/manifest.js";

export interface Member {
  readonly id: string;
  readonly family: string;
}

export type SplitName = "train" | "validation" | "test";

const SEED = "hmm-partition-1";
const ORDER: readonly SplitName[] = ["train", "validation", "test"];

/** 20% train, 20% validation and 60% test, as nearly as whole families allow. */
export function seededPartition(members: readonly Member[]): Partition {
  const target = Math.round(members.length / 5);
  const sizes = new Map<string, number>();
  for (const { family } of members) sizes.set(family, (sizes.get(family) ?? 0) + 1);
  const filled = { train: 0, validation: 0, test: 0 };
  const homes = new Map<string, SplitName>();
  for (const family of shuffled("family", [...sizes.keys()])) {
    const size = sizes.get(family) ?? 0;
    const home = (["train", "validation"] as const).find((split) => filled[split] + size / 2 < target) ?? "test";
    filled[home] += size;
    homes.set(family, home);
  }
  return givenPartition(members, ({ family }) => homes.get(family) ?? null);
}

/** A benchmark's own splits. Where they would cut a family, its members in the earlier splits are left out. */
export function givenPartition<T extends Member>(members: readonly T[], splitOf: (member: T) => SplitName | null) {
  const rank = (member: T): number => ORDER.indexOf(splitOf(member) as SplitName);
  const latest = new Map<string, number>();
  for (const member of members) latest.set(member.family, Math.max(rank(member), latest.get(member.family) ?? 0));
  const kept = members.filter((member) => rank(member) === latest.get(member.family));
  const idsOf = (split: SplitName): string[] =>
    shuffled(
      "task",
      kept.filter((member) => splitOf(member) === split).map(({ id }) => id),
    );
  const families = Object.fromEntries(kept.map(({ id, family }) => [id, family] as const).sort(byFirst));
  const content = { train: idsOf("train"), validation: idsOf("validation"), test: idsOf("test"), families };
  return { ...content, sha256: fingerprint(content) } satisfies Partition;
}

/** Each name's place comes from its own hash, so the order of the input has no say. */
function shuffled(purpose: string, names: readonly string[]): string[] {
  const keyed = names.map((name) => [sha256(`${SEED}/${purpose}/${name}`), name] as const);
  return keyed.sort(byFirst).map(([, name]) => name);
}

function byFirst([left]: readonly [string, string], [right]: readonly [string, string]): number {
  return left < right ? -1 : 1;
}
