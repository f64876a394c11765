import type { Halt } from "../actor/types.js";
import type { Ending } from "../arms/types.js";
import type { EventOf } from "../ledger/events.js";
import { stop } from "../run/halt.js";
import type { State } from "./diary.js";
import { UNTRIED } from "./issues.js";
import { NO_TREE, publish, readTree } from "./repository.js";
import { assure, develop, plan } from "./roles.js";
import { bestOf, reasonToStop } from "./stop.js";
import type { Episode, Rig } from "./types.js";

/** Takes turns, from wherever the ledger left off, until there is a reason to stop. A control has only a Developer. */
export async function runEpisode(episode: Episode, rig: Rig): Promise<Ending | Halt> {
  const { subject, diary, bounds } = episode;
  const started = performance.now();
  const withRoles = diary.id.arm === "loop";
  let state = diary.state() ?? (await begin(episode, withRoles));
  let tree = NO_TREE;
  diary.open();
  for (let spent = -1; ; ) {
    if (state.branch) await publish(subject.repository, state.branch, state.commit);
    // A control whose passes cost nothing, as when each is refused for its length, would never reach its budget.
    const idle = bounds.loops === Infinity && diary.tokens === spent;
    const reason = reasonToStop(diary, bounds) ?? (idle ? "stalled" : null);
    if (reason) return settle(episode, reason, started);
    if (rig.drain?.aborted || rig.signal.aborted) return stop("interrupted");
    spent = diary.tokens;
    const role = !withRoles ? develop : !state.plan ? plan : state.built ? assure : develop;
    const loop = diary.snapshots.length + 1;
    if (tree.commit !== state.commit) tree = await readTree(subject.repository, state.commit);
    const result = await role({ episode, rig, loop, state, tree });
    if (result && "kind" in result) return result;
    if (result) state = role === assure || !withRoles ? endLoop(episode, loop, result) : checkpoint(episode, result);
  }
}

async function begin({ subject }: Episode, withRoles: boolean): Promise<State> {
  const issues = withRoles ? subject.requirements.map(() => UNTRIED) : [];
  return { branch: null, commit: await subject.base(), issues, plan: null, built: false, lost: false };
}

function checkpoint({ diary }: Episode, state: State): State {
  const { record, store } = diary.journal();
  record({ type: "checkpoint", state: store(state) });
  return state;
}

function endLoop({ diary, onSnapshot }: Episode, loop: number, reached: State): State {
  const { record, store } = diary.journal();
  const state = { ...reached, plan: null, built: false };
  const issues = state.issues.map(({ state, check }) => ({ state, check: check === null ? null : store(check) }));
  const snapshot = { type: "snapshot", loop, commit: state.commit, issues, state: store(state) } as const;
  record(snapshot);
  onSnapshot?.(snapshot);
  return state;
}

/** The result is chosen before any hidden test has run: the best verified commit, or else the last. */
async function settle(
  { subject, diary }: Episode,
  reason: EventOf<"verdict">["reason"],
  started: number,
): Promise<Ending> {
  const ms = Math.round(performance.now() - started);
  const best = (bestOf(diary.snapshots) ?? diary.snapshots.at(-1))?.loop ?? null;
  const grades = (await subject.grade?.(diary.snapshots)) ?? [];
  const grade = grades[(best ?? 0) - 1];
  const { record } = diary.journal();
  record({ type: "verdict", reason, best, grades });
  record({ type: "end", outcome: "done", score: grade ? { passed: grade.passed, total: grade.total } : null, ms });
  return { kind: "end", outcome: "done" };
}
