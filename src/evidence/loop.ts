import { type Book, settledOf } from "./book.js";
import { TOKENS } from "./cost.js";
import type { Course } from "./course.js";
import { rounded, sum } from "./numbers.js";
import { testPairs } from "./paired.js";
import { pairsOf } from "./pairs.js";
import type { Run } from "./run.js";
import { shareOf, testShare } from "./statistics/share.js";

/** The conditions of `hmm loop`, which are the arms of its run directory. A project has only the last. */
export const CONDITIONS = ["one-pass", "equal-loops", "equal-tokens", "loop"] as const;

export type Condition = (typeof CONDITIONS)[number];
export type LoopFigures = NonNullable<ReturnType<typeof loopOf>>;

/** The `loop` part of aggregate.json. Null for a run that `hmm loop` did not make. */
export function loopOf({ books, manifest }: Run) {
  const run = CONDITIONS.flatMap((name) => {
    const book = books.get(name);
    return book?.courses.size ? [{ name, book }] : [];
  });
  const loop = run.find(({ name }) => name === "loop");
  if (!loop) return null;
  const { families } = manifest.experiment.partition;
  const against = run.flatMap(({ name, book }) => {
    const pairs = book === loop.book ? [] : pairsOf(settledOf(book), settledOf(loop.book));
    if (pairs.length === 0) return [];
    const test = testPairs(pairs, families, { control: TOKENS, candidate: TOKENS }, { min_saving: 0, margin: 5 });
    return [[name, { ...test, tests_passed: testShare(pairs, families) }] as const];
  });
  return {
    conditions: Object.fromEntries(run.map(({ name, book }) => [name, conditionOf(book)])),
    /** The loop as the candidate, against each control. */
    against: Object.fromEntries(against),
  };
}

function conditionOf(book: Book) {
  const episodes = [...book.courses].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, course]) => course);
  const scored = settledOf(book).filter(({ end }) => end.score !== null);
  const rounds = episodes.flatMap((course) => course.rounds);
  const graded = rounds.flatMap(({ hidden, verified, gaps }) => (hidden ? [{ ...hidden, verified, gaps }] : []));
  const complete = graded.filter(({ verified, gaps }) => verified > 0 && gaps === 0);
  return {
    loops: rounds.length,
    tokens: sum(episodes, ({ tokens }) => tokens),
    regressions_caught: sum(rounds, ({ regressions }) => regressions),
    hidden:
      scored.length === 0
        ? null
        : {
            tests_passed_pct: rounded(sum(scored, shareOf) / scored.length),
            regressions: graded.filter(({ broken }) => broken > 0).length,
            tests_broken: sum(graded, ({ broken }) => broken),
            verifications: sum(graded, ({ verified }) => verified),
            false_verifications: sum(graded, ({ refuted }) => refuted),
            specifications_verified: complete.length,
            specifications_falsely_verified: complete.filter(({ passed, total }) => passed < total).length,
            curve: curveOf(episodes.filter(({ rounds }) => rounds[0]?.hidden)),
          },
    episodes,
  };
}

/** Tokens and tests passed after each loop, over all episodes. One that stopped earlier stays at its last snapshot. */
function curveOf(episodes: readonly Course[]) {
  const longest = episodes.reduce((most, { rounds }) => Math.max(most, rounds.length), 0);
  return Array.from({ length: longest }, (_, index) => {
    const reached = episodes.flatMap(({ rounds }) => rounds[Math.min(index, rounds.length - 1)] ?? []);
    const passed = sum(reached, ({ hidden }) => (hidden ? (100 * hidden.passed) / hidden.total : 0));
    const tokens = sum(reached, (round) => round.tokens);
    return { loop: index + 1, tokens, tests_passed_pct: rounded(passed / reached.length) };
  });
}
