import type { Halt } from "../actor/types.js";
import type { WorkspaceFile } from "../sandbox/types.js";
import type { State } from "./diary.js";
import { regular } from "./files.js";
import { MOST_PRIORITIES, type Ran, readClaims, readPlan } from "./formats.js";
import { type Issue, replay, weigh } from "./issues.js";
import { issueList, notePlan, noteReport } from "./notes.js";
import { gapsOf, instructionOf, openingOf, PROMPTS, titleOf } from "./prompts.js";
import { freeBranch, type Tree, writeCommit } from "./repository.js";
import { testerOf } from "./trial.js";
import { takeTurn } from "./turn.js";
import type { Episode, Rig } from "./types.js";
import { collect, DETAILS, furnish } from "./workshop.js";

/** What a role starts from. */
export interface Scene {
  readonly episode: Episode;
  readonly rig: Rig;
  readonly loop: number;
  readonly state: State;
  readonly tree: Tree;
}

/** The state after a role's work. Null where the budget ran out before it had a result. */
export type Result = State | Halt | null;

export async function plan(scene: Scene): Promise<Result> {
  const { episode, loop, state } = scene;
  const answer = await ask("planner", scene, readPlan);
  if (answer?.kind !== "answer") return answer;
  const urgent = gapsOf(state.issues).map(({ number }) => titleOf(episode.subject, number));
  const made = answer.value ?? { priorities: urgent.slice(0, MOST_PRIORITIES), keep: [], accept: [] };
  notePlan(episode.subject, loop, made, answer.value !== null);
  return { ...state, plan: made };
}

/** Without a plan, this is a control: the first pass is the task as it stands, and a later one says to carry on. */
export async function develop(scene: Scene): Promise<State | Halt> {
  const { episode, rig, loop, state, tree } = scene;
  const { subject } = episode;
  const { dialect } = rig.profile;
  const text = state.plan ? PROMPTS.developer[dialect] : loop > 1 ? PROMPTS.carry_on[dialect] : null;
  const instruction = text === null ? subject.spec : instructionOf(text, subject, state, tree.files);
  const own = await subject.environment?.();
  const desk = own ?? (await rig.workshop.copy(filesOf(scene)));
  try {
    const sandbox = desk.workspace?.sandbox;
    if (!sandbox) throw new Error("A coding task has a workspace.");
    if (own) await furnish(sandbox, filesOf(scene));
    const opening = own ? null : openingOf("developer", dialect);
    const taken = await takeTurn({ role: "developer", environment: { ...desk, instruction }, opening }, episode, rig);
    if (taken.kind === "halt") return taken;
    const files = await collect(sandbox, tree.files);
    // No word of a model's goes into the message, where "Fixes #1" or "[skip ci]" would act.
    const commit = await writeCommit(
      subject.repository,
      tree,
      files ?? regular(tree.files),
      `Loop ${loop} of hmm loop`,
    );
    const branch = state.branch ?? (await freeBranch(subject.repository, subject.branch));
    return { ...state, branch, commit, built: true, lost: files === null };
  } finally {
    await desk.close();
  }
}

/** Replays the verified checks, hears QA, and tries each check that it cites. */
export async function assure(scene: Scene): Promise<Result> {
  const { episode, rig, loop, state, tree } = scene;
  const { commit, issues: before } = state;
  const test = testerOf(rig.workshop, { commit, files: tree.files }, episode.diary.journal());
  const replayed: Issue[] = [];
  for (const issue of before) replayed.push(await replay(issue, test));
  const read = (replies: string[]) => readClaims(replies, before.length);
  const answer = await ask("qa", { ...scene, state: { ...state, issues: replayed } }, read);
  if (answer?.kind !== "answer") return answer;
  const claims = answer.value ?? [];
  const after: Issue[] = [];
  for (const [index, issue] of replayed.entries()) {
    const claim = claims.find(({ requirement }) => requirement === index + 1);
    after.push(claim ? await weigh(issue, claim, answer.ran, test) : issue);
  }
  noteReport(episode.subject, { loop, commit, claims, issues: { before, replayed, after } });
  return { ...state, issues: after };
}

type Answer<T> = { readonly kind: "answer"; readonly value: T | null; readonly ran: readonly Ran[] };

/** A turn of a role that cannot change the project. Output that breaks its format is asked for once more. */
async function ask<T>(role: "planner" | "qa", scene: Scene, read: (replies: string[]) => T | null) {
  const { episode, rig, state, tree } = scene;
  const { dialect } = rig.profile;
  const first = instructionOf(PROMPTS[role][dialect], episode.subject, state, tree.files);
  const ran: Ran[] = [];
  const answer = (value: T | null): Answer<T> => ({ kind: "answer", value, ran });
  for (const instruction of [first, `${first}\n\n${PROMPTS.again}`]) {
    const desk = await rig.workshop[role === "planner" ? "readOnly" : "copy"](filesOf(scene));
    const assignment = { role, environment: { ...desk, instruction }, opening: openingOf(role, dialect) };
    const taken = await takeTurn(assignment, episode, rig).finally(desk.close);
    if (taken.kind === "halt") return taken;
    if (taken.cut) return null;
    ran.push(...taken.ran);
    const value = read(taken.replies);
    if (value) return answer(value);
  }
  return answer(null);
}

function filesOf({ episode, state: { issues }, tree: { files } }: Scene): readonly WorkspaceFile[] {
  return issues.length > 0 ? [...files, { path: DETAILS, content: issueList(episode.subject, issues) }] : files;
}
