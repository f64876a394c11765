import type { LoopFigures } from "../evidence/loop.js";
import { counted, percent, sum, whole } from "../evidence/numbers.js";
import { describeSaving, describeShare, describeSuccess } from "../evidence/paired.js";
import { STOPS, type Verdict } from "./words.js";

type Condition = LoopFigures["conditions"][string];

/** On a benchmark the loop answers to its control at equal tokens. A project has only its own checks. */
export function loopOutcome({ conditions, against }: LoopFigures, complete: boolean): Verdict {
  const { episodes = [], loops = 0, tokens = 0, hidden } = conditions.loop ?? {};
  const control = "equal-tokens" in against ? "equal-tokens" : Object.keys(against).at(-1);
  const test = against[control ?? ""]?.tests_passed;
  if (!complete)
    return { tone: "open", label: "No verdict", sentence: `The run is unfinished, after ${counted(loops, "loop")}.` };
  if (test) {
    const sentence = `The loop passed ${percent(test.candidate_pct, 1)} of the hidden tests, and ${control} ${percent(test.control_pct, 1)}.`;
    if (test.verdict === "inconclusive") return { tone: "open", label: "Inconclusive", sentence };
    return test.verdict === "supported"
      ? { tone: "pass", label: "Loop ahead", sentence }
      : { tone: "fail", label: "Loop behind", sentence };
  }
  const spent = `${counted(loops, "loop")} and ${counted(tokens, "token")}`;
  if (hidden)
    return {
      tone: "open",
      label: "No control",
      sentence: `In ${spent}, the loop passed ${percent(hidden.tests_passed_pct, 1)} of the hidden tests.`,
    };
  const results = episodes.flatMap(({ rounds, best }) => rounds.find(({ loop }) => loop === best) ?? []);
  const [verified, gaps] = [sum(results, (round) => round.verified), sum(results, (round) => round.gaps)];
  const sentence = `In ${spent}, checks verified ${whole(verified)} of ${counted(verified + gaps, "requirement")}.`;
  return verified > 0 && gaps === 0
    ? { tone: "pass", label: "Verified", sentence }
    : { tone: "open", label: "Gaps remain", sentence };
}

export function againstRows({ against }: LoopFigures): string[][] {
  const rows = Object.entries(against).map(([control, { tests_passed, success, saving }]) => [
    control,
    `${describeShare(tests_passed)}\na gain is ${tests_passed.verdict}`,
    describeSuccess(success),
    describeSaving(saving),
  ]);
  return [["the loop against", "hidden tests passed", "tasks solved", "tokens"], ...rows];
}

/** The conditions of an experiment, or the loops of a project. */
export function progressRows(loop: LoopFigures): string[][] {
  const { episodes: [project, ...others] = [], hidden } = loop.conditions.loop ?? {};
  const alone = Object.keys(loop.conditions).length === 1 && others.length === 0 && !hidden;
  return project && alone ? roundRows(project) : conditionRows(loop);
}

function conditionRows({ conditions }: LoopFigures): string[][] {
  const columns: Record<string, (condition: Condition) => string | null> = {
    loops: ({ loops }) => whole(loops),
    tokens: ({ tokens }) => whole(tokens),
    "hidden tests passed": ({ hidden }) => hidden && percent(hidden.tests_passed_pct, 1),
    "regressions caught": ({ regressions_caught }) => whole(regressions_caught),
    "loops that broke hidden tests": ({ hidden }) => hidden && whole(hidden.regressions),
    "false verifications": ({ hidden }) =>
      hidden && `${whole(hidden.false_verifications)}/${whole(hidden.verifications)}`,
  };
  const shown = Object.entries(columns).filter(([, cell]) => Object.values(conditions).some(cell));
  const rows = Object.entries(conditions).map(([name, it]) => [name, ...shown.map(([, cell]) => cell(it) ?? "-")]);
  return [["condition", ...shown.map(([title]) => title)], ...rows];
}

function roundRows({ rounds, best, stop }: Condition["episodes"][number]): string[][] {
  const rows = rounds.map(({ loop, commit, tokens, verified, open, reopened, regressions }, at) => [
    [
      `${loop}${loop === best ? ", the result" : ""}`,
      ...(stop && at === rounds.length - 1 ? [`stopped: ${STOPS[stop]}`] : []),
    ].join("\n"),
    commit.slice(0, 10),
    ...[tokens, verified, open, reopened, regressions].map(whole),
  ]);
  return [["loop", "commit", "tokens so far", "verified", "open", "reopened", "regressions"], ...rows];
}
