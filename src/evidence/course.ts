import type { EventOf, Grade } from "../ledger/events.js";
import type { Attempt } from "../ledger/reader.js";
import { costOf, TOKENS, weigh } from "./cost.js";

/** Where an episode of `hmm loop` stood at the end of one loop. */
export interface Round {
  readonly loop: number;
  /** All that the episode had spent by then, as far as the server told. */
  readonly tokens: number;
  readonly commit: string;
  /** Each requirement is one issue: closed while it is verified, and a gap while it is open or reopened. */
  readonly verified: number;
  readonly gaps: number;
  readonly open: number;
  readonly closed: number;
  readonly reopened: number;
  /** Issues that were closed the loop before, and are not now. */
  readonly regressions: number;
  /** Null for a project, and until the episode has settled. */
  hidden: Grade | null;
}

/** The loops of one episode, as its ledger tells them. It holds no text of a task or a model. */
export interface Course {
  readonly task: string;
  readonly repeat: number;
  readonly rounds: Round[];
  tokens: number;
  readonly tokens_by_role: Record<EventOf<"turn">["role"], number>;
  /** The state of each issue after the latest loop. */
  issues: EventOf<"snapshot">["issues"][number]["state"][];
  /** Both are null while it is under way. `best` is the loop whose snapshot is the result. */
  stop: EventOf<"verdict">["reason"] | null;
  best: number | null;
}

/** Adds an attempt to its episode's course. One in which no role took a turn is no part of a loop. */
export function follow(courses: Map<string, Course>, { task, repeat, events }: Attempt): void {
  if (!events.some(({ type }) => type === "turn")) return;
  const key = `${repeat} ${task}`;
  const course = courses.get(key) ?? emptyCourse(task, repeat);
  courses.set(key, course);
  const calls = new Map<number, EventOf<"call">>();
  let role: EventOf<"turn">["role"] = "developer";
  course.stop = course.best = null;
  for (const event of events) {
    if (event.type === "turn") role = event.role;
    else if (event.type === "call") calls.set(event.call, event);
    else if (event.type === "snapshot") addRound(course, event);
    else if (event.type === "verdict") {
      [course.stop, course.best] = [event.reason, event.best];
      for (const [index, round] of course.rounds.entries()) round.hidden = event.grades[index] ?? null;
    } else if (event.type === "reply") {
      const call = calls.get(event.call);
      const tokens = call ? weigh(costOf(call, event), TOKENS) : 0;
      course.tokens += tokens;
      course.tokens_by_role[role] += tokens;
    }
  }
}

function emptyCourse(task: string, repeat: number): Course {
  const tokens_by_role = { planner: 0, developer: 0, qa: 0 };
  return { task, repeat, rounds: [], tokens: 0, tokens_by_role, issues: [], stop: null, best: null };
}

function addRound(course: Course, { loop, commit, issues }: EventOf<"snapshot">): void {
  const states = issues.map(({ state }) => state);
  const count = (wanted: string): number => states.filter((state) => state === wanted).length;
  const [open, closed, reopened] = [count("open"), count("closed"), count("reopened")];
  const regressions = states.filter((state, at) => state !== "closed" && course.issues[at] === "closed").length;
  const claims = { verified: closed, gaps: open + reopened };
  course.rounds.push({
    loop,
    tokens: course.tokens,
    commit,
    ...claims,
    open,
    closed,
    reopened,
    regressions,
    hidden: null,
  });
  course.issues = states;
}
