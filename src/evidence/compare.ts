import { UsageError } from "../config/errors.js";
import { type Difference, differences } from "../config/objects.js";
import { type Settled, settledOf, solved } from "./book.js";
import { type Rates, ratesOf, TOKENS, weigh } from "./cost.js";
import { finished } from "./evidence.js";
import { counted, sum, whole } from "./numbers.js";
import { type Bar, type PairedTest, testPairs } from "./paired.js";
import { pairsOf } from "./pairs.js";
import { spentBy, testTotals } from "./point.js";
import { describeFault } from "./run.js";
import type { Side } from "./sides.js";
import { type ShareTest, testShare } from "./statistics/share.js";

export interface Question extends Bar {
  readonly metric: "tokens" | "cost";
}

/** A side's figures over the episodes that were compared. `spent` is in the unit of the comparison. */
export interface Standing {
  readonly label: string;
  readonly episodes: number;
  readonly successes: number;
  readonly tokens: number;
  readonly spent: number;
}

export interface Comparison extends PairedTest, Question {
  /** `tokens`, or a currency. */
  readonly unit: string;
  readonly control: Standing;
  readonly candidate: Standing;
  readonly differences: readonly Difference[];
  readonly benchmark: string;
  readonly phase: string;
  readonly observe?: string;
  readonly scripted: boolean;
  /** Why the statistics cannot be taken at their word. Any of these makes the verdict inconclusive. */
  readonly obstacles: readonly string[];
  /** Both ledgers passed the audit. */
  readonly intact: boolean;
  /** Episodes that only one side was given. */
  readonly unpaired: number;
  /** Where the benchmark gives partial credit, or a loop was run on it. It has no say in the verdict. */
  readonly tests_passed?: ShareTest;
}

export function compare(control: Side, candidate: Side, question: Question): Comparison {
  const sides = [control, candidate];
  requireSameTasks(control, candidate);
  requireSameObservation(control, candidate);
  const unit = question.metric === "cost" ? currencyOf(sides) : "tokens";
  const paired = control.evidence.run && candidate.evidence.run;
  const result = paired ? byPairs(control, candidate, question) : byTotals(control, candidate, question);
  const faults = sides.flatMap(({ evidence: { run, path } }) =>
    (run?.faults ?? []).map((fault) => `the audit of ${path} fails at ${describeFault(fault)}`),
  );
  const gaps = sides.flatMap(({ evidence, arm, label, totals }) =>
    finished(evidence, arm)
      ? []
      : [`${label} has settled ${whole(totals.settled)} of ${counted(totals.expected, "episode")}`],
  );
  const obstacles = [...new Set([...faults, ...gaps])];
  return {
    ...question,
    unit,
    ...result,
    verdict: obstacles.length > 0 ? "inconclusive" : result.verdict,
    differences: paired ? differences(settingsOf(control), settingsOf(candidate)) : [],
    benchmark: candidate.evidence.setting.benchmark,
    phase: candidate.evidence.setting.phase,
    observe: candidate.evidence.setting.observe,
    scripted: sides.some(({ evidence }) => evidence.setting.scripted),
    obstacles,
    intact: faults.length === 0,
  };
}

type Result = PairedTest & Pick<Comparison, "control" | "candidate" | "unpaired" | "tests_passed">;

function byPairs(control: Side, candidate: Side, question: Question): Result {
  const [controls, candidates] = [episodesOf(control), episodesOf(candidate)];
  const pairs = pairsOf(controls, candidates);
  if (pairs.length === 0)
    throw new UsageError(`${control.label} and ${candidate.label} have settled no task in common`);
  const ratesFor = ({ evidence: { setting } }: Side): Rates =>
    question.metric === "cost" && setting.prices ? ratesOf(setting.prices) : TOKENS;
  const rates = { control: ratesFor(control), candidate: ratesFor(candidate) };
  const standing = (role: keyof typeof rates, { label }: Side): Standing => ({
    label,
    episodes: pairs.length,
    successes: pairs.filter((pair) => solved(pair[role])).length,
    tokens: sum(pairs, (pair) => weigh(pair[role].cost, TOKENS)),
    spent: sum(pairs, (pair) => weigh(pair[role].cost, rates[role])),
  });
  const experiment = control.evidence.run?.manifest.experiment;
  const families = experiment?.partition.families ?? {};
  return {
    ...testPairs(pairs, families, rates, question),
    ...(experiment?.protocol.partial_credit === true && { tests_passed: testShare(pairs, families) }),
    control: standing("control", control),
    candidate: standing("candidate", candidate),
    unpaired: controls.length + candidates.length - 2 * pairs.length,
  };
}

function byTotals(control: Side, candidate: Side, question: Question): Result {
  const inMoney = question.metric === "cost";
  const standing = (side: Side): Standing => ({
    label: side.label,
    episodes: side.totals.settled,
    successes: side.totals.successes ?? 0,
    tokens: spentBy(side, false),
    spent: spentBy(side, inMoney),
  });
  const test = testTotals(control, candidate, question, inMoney);
  return { ...test, control: standing(control), candidate: standing(candidate), unpaired: 0 };
}

/** A single repeat counts as the first, so that it pairs with any other. */
function episodesOf({ evidence, arm, repeat }: Side): Settled[] {
  const book = evidence.run?.books.get(arm);
  const episodes = book ? settledOf(book) : [];
  return repeat === null ? episodes : episodes.filter((it) => it.repeat === repeat).map((it) => ({ ...it, repeat: 1 }));
}

function settingsOf({ evidence: { run }, arm }: Side): object {
  if (!run) return {};
  const { experiment, arms, prices, server, hmm } = run.manifest;
  const { partition, tasks: _, ...shared } = experiment;
  return { arm: arms[arm]?.settings, ...shared, partition: partition.sha256, prices, server, hmm };
}

function requireSameTasks(control: Side, candidate: Side): void {
  const [left, right] = [control.evidence, candidate.evidence];
  const [leftData, rightData] = [left, right].map(({ run }) => run?.manifest.experiment.data_sha256);
  if (leftData && rightData ? leftData === rightData : left.setting.benchmark === right.setting.benchmark) return;
  throw new UsageError(
    `${left.path} (${left.setting.benchmark}) and ${right.path} (${right.setting.benchmark}) were not run on the same task data`,
  );
}

function requireSameObservation({ evidence: left }: Side, { evidence: right }: Side): void {
  const [first, second] = [left.setting.observe, right.setting.observe];
  if (!first || !second || first === second) return;
  throw new UsageError(`${left.path} was run with --observe ${first} and ${right.path} with ${second}: rerun one`);
}

function currencyOf(sides: readonly Side[]): string {
  const [first = "", second] = sides.map(({ evidence: { setting, path } }) => {
    if (setting.prices) return setting.prices.currency;
    throw new UsageError(`${path} has no prices: the cost metric needs \`prices\` in the actor's profile`);
  });
  if (first !== second) throw new UsageError(`one side is priced in ${first} and the other in ${second}`);
  return first;
}
