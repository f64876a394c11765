import { UsageError } from "../config/errors.js";
import { armOfChain } from "./chain.js";
import { chainsOf } from "./reader.js";

/** Part `index` of `count`, from 1. It has the run.json of the whole experiment, and chains named ARM.I-of-N. */
export interface Shard {
  readonly index: number;
  readonly count: number;
}

const MOST_SHARDS = 10_000;

export function parseShard(text: string): Shard {
  const [index = 0, count = 0] = /^\s*(\d+)\s*\/\s*(\d+)\s*$/.exec(text)?.slice(1).map(Number) ?? [];
  if (index >= 1 && index <= count && count <= MOST_SHARDS) return { index, count };
  throw new UsageError(
    `the shard is "${text}": expected I/N, such as 2/8, with I from 1 to N and N up to ${MOST_SHARDS}`,
  );
}

export function chainOf(arm: string, shard?: Shard): string {
  return shard ? `${arm}.${shard.index}-of-${shard.count}` : arm;
}

export function shardOfChain(chain: string): Shard | null {
  const [, index, count] = /\.(\d{1,5})-of-(\d{1,5})$/.exec(chain) ?? [];
  return count ? { index: Number(index), count: Number(count) } : null;
}

/** Shards of different divisions, or a shard and the whole, would share episodes. */
export function checkDivision(dir: string, chains: readonly string[], { index, count }: Shard): void {
  const foreign = chains.find((chain) => shardOfChain(chain)?.count !== count);
  if (foreign === undefined) return;
  const other = shardOfChain(foreign);
  const held = other ? `shard ${other.index}/${other.count}` : "a run without --shard";
  throw new UsageError(`${dir} holds ${held}, which shard ${index}/${count} would overlap: use another --out`);
}

/** Says which shards a directory lacks, or gives null if it is a whole run. */
export function missingShards(dir: string): string | null {
  const chains = new Set(chainsOf(dir));
  const count = [...chains].map(shardOfChain).find((shard) => shard !== null)?.count ?? 0;
  const arms = [...new Set([...chains].map(armOfChain))];
  const lacking = new Map<string, string[]>();
  // A run without --shard takes on whatever the shards of its arm have left.
  for (const arm of arms.filter((name) => !chains.has(name))) {
    const indexes = Array.from({ length: count }, (_, at) => at + 1);
    const absent = spans(indexes.filter((index) => !chains.has(chainOf(arm, { index, count }))));
    if (absent) lacking.set(absent, [...(lacking.get(absent) ?? []), arm]);
  }
  const parts = [...lacking].map(([absent, names]) => {
    const whose = names.length < arms.length ? ` for ${names.join(", ")}` : "";
    return `${/\D/.test(absent) ? "shards" : "shard"} ${absent} of ${count}${whose}`;
  });
  return parts.length > 0 ? `Missing: ${parts.join("; ")}.` : null;
}

/** Rising numbers, as in "1, 3-5". */
function spans(numbers: readonly number[]): string {
  const ends = numbers.filter((number, at) => numbers[at + 1] !== number + 1);
  const starts = numbers.filter((number, at) => numbers[at - 1] !== number - 1);
  return starts.map((start, at) => (start === ends[at] ? start : `${start}-${ends[at]}`)).join(", ");
}
