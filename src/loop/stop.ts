import type { EventOf } from "../ledger/events.js";
import type { Diary } from "./diary.js";

type Snapshot = EventOf<"snapshot">;

export interface Bounds {
  readonly loops: number;
  /** Loops in a row that may bring no new evidence. */
  readonly patience: number;
  /** No turn starts once the episode has cost this much. */
  readonly tokens: number;
}

export function reasonToStop({ snapshots, tokens }: Diary, bounds: Bounds): EventOf<"verdict">["reason"] | null {
  const latest = snapshots.at(-1);
  if (latest && latest.issues.length > 0 && verifiedIn(latest).length === latest.issues.length) return "verified";
  if (snapshots.length >= bounds.loops) return "loops";
  if (tokens >= bounds.tokens) return "budget";
  if (snapshots.length < bounds.patience) return null;
  return snapshots.slice(-bounds.patience).some((snapshot) => isNews(snapshot, snapshots)) ? null : "stalled";
}

/** The latest of those with the most verified requirements. Null if none has any. */
export function bestOf(snapshots: readonly Snapshot[]): Snapshot | null {
  const most = Math.max(1, ...snapshots.map((snapshot) => verifiedIn(snapshot).length));
  return snapshots.findLast((snapshot) => verifiedIn(snapshot).length === most) ?? null;
}

/** The positions of the verified requirements. */
export function verifiedIn({ issues }: Snapshot): number[] {
  return issues.flatMap(({ state }, index) => (state === "closed" ? [index] : []));
}

/** No earlier commit had all that this one has verified. So mending one thing by breaking another soon stalls. */
function isNews(snapshot: Snapshot, all: readonly Snapshot[]): boolean {
  const verified = verifiedIn(snapshot);
  const covers = ({ loop, issues }: Snapshot): boolean =>
    loop < snapshot.loop && verified.every((index) => issues[index]?.state === "closed");
  return verified.length > 0 && !all.some(covers);
}
