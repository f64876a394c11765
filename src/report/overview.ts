import type { Contest } from "../evidence/gates/contest.js";
import { percent, whole } from "../evidence/numbers.js";
import { verdictOn } from "./answer.js";
import type { Study } from "./study.js";

/** The columns of the overview that hold words, and so align to the left. */
export const OVERVIEW_LABELS = 4;

export const OVERVIEW_NOTE =
  "Each arm has its tokens per episode, and the episodes that it solved of those settled. " +
  "A saving is the candidate's, with its 95% interval. Runs are never pooled.";

/** One row for each run, and one column for each arm that any of them has. */
export function overviewRows(studies: readonly Study[]): string[][] {
  const arms = [...new Set(studies.flatMap(({ aggregate }) => Object.keys(aggregate.arms)))];
  const controls = [...new Set(studies.map(({ judgement }) => judgement.control))].join(" or ");
  const rows = studies.map((study) => {
    const { evidence, aggregate, judgement } = study;
    const { benchmark, phase, observe, model, scripted } = aggregate;
    return [
      study.path,
      [benchmark, aggregate.expected > 0 && phase, observe].filter(Boolean).join(", "),
      evidence.run?.manifest.experiment.host.name ?? "-",
      `${model ?? "-"}${scripted ? " (scripted)" : ""}`,
      ...arms.map((name) => armCell(study, name)),
      savingCell(judgement.native),
      savingCell(judgement.exact),
      verdictOn(study).label,
    ];
  });
  return [
    ["run", "benchmark", "host", "actor", ...arms, "saved against native", `against ${controls}`, "verdict"],
    ...rows,
  ];
}

function armCell({ evidence }: Study, name: string): string {
  const arm = evidence.arms.get(name);
  if (!arm?.settled) return "-";
  const { totals, settled, expected, successes, unknown_requests: unknown } = arm;
  const each = totals.total_tokens / settled;
  const tokens = `${unknown > 0 ? "≥" : ""}${each < 1000 ? whole(each) : `${(each / 1000).toFixed(2)}k`}`;
  const solved = successes === null ? "no scores" : `${whole(successes)}/${whole(settled)}`;
  return `${tokens}\n${solved}${settled < expected ? ` (${whole(expected - settled)} left)` : ""}`;
}

function savingCell(contest: Contest | null): string {
  if (!contest || contest.pct === null) return "-";
  const { pct, worst_pct: worst, test } = contest;
  const interval = test?.saving.interval?.map((end) => end.toFixed(1)).join(" to ");
  const atWorst = worst !== pct && (worst === null ? "no bound at worst" : `at worst ${percent(worst)}`);
  return [percent(pct), interval && `(${interval})`, atWorst].filter(Boolean).join("\n");
}
