import type { Aggregate } from "../evidence/aggregate.js";
import { NATIVE } from "../evidence/evidence.js";
import { counted, saved, savingOf, share, whole } from "../evidence/numbers.js";
import { describeSaving } from "../evidence/paired.js";
import { money, paragraphs, table } from "../terminal/table.js";
import { heading } from "./heading.js";

type Arm = Aggregate["arms"][string];

/** Each arm's totals, and what the candidate saves against each control. */
export function renderComparison(aggregate: Aggregate): string {
  const { native_saving_pct, native_saving_worst_pct, cot_saving_pct, cot_saving_worst_pct, statistics } = aggregate;
  const savings = [
    { name: NATIVE, pct: native_saving_pct, worst_pct: native_saving_worst_pct, test: statistics.native },
    { name: aggregate.control, pct: cot_saving_pct, worst_pct: cot_saving_worst_pct, test: statistics.cot },
  ].flatMap(({ name, test, ...saving }) => {
    const [control, candidate] = [aggregate.arms[name], aggregate.arms[aggregate.candidate]];
    if (saving.pct === null || !control || !candidate) return [];
    const tokens = describeSaving({ ...saving, interval: test?.saving.interval ?? null });
    return [
      [`${aggregate.candidate} against ${name}:`, `${tokens}${solvedMore(control, candidate)}`],
      ...inMoney(control, candidate, saving.pct),
    ];
  });
  return paragraphs(
    heading(aggregate),
    table(armRows(aggregate)),
    table(savings, 2),
    searchCosts(aggregate).join("\n"),
    [...caveats(aggregate), ...distrust(aggregate)].join("\n"),
  );
}

export function armRows({ arms, prices }: Aggregate): string[][] {
  // Pages have no check to run.
  const anyChecked = Object.values(arms).some((arm) => arm.checked_episodes);
  const columns: [string, (arm: Arm) => string | null | undefined][] = [
    ["solved", ({ successes, settled }) => `${successes === null ? "-" : whole(successes)}/${whole(settled)}`],
    ["tokens", ({ totals }) => whole(totals.total_tokens)],
    ["input", ({ totals }) => whole(totals.input_tokens)],
    ["output", ({ totals }) => whole(totals.output_tokens)],
    ["calls", ({ totals }) => whole(totals.physical_provider_attempts)],
    ["substitutions", (arm) => whole(arm.certified_substitutions)],
    ["malformed", ({ replies }) => replies && share(replies.malformed, replies.read)],
    ["checked", ({ checked_episodes: n, settled }) => (anyChecked && n !== undefined ? share(n, settled) : null)],
    [prices?.currency ?? "", (arm) => (arm.money === null ? null : money(arm.money))],
  ];
  const shown = columns.filter(([, cell]) => Object.values(arms).some(cell));
  const rows = Object.entries(arms).map(([name, arm]) => [name, ...shown.map(([, cell]) => cell(arm) ?? "-")]);
  return [["arm", ...shown.map(([title]) => title)], ...rows];
}

function solvedMore(control: Arm, candidate: Arm): string {
  if (control.successes === null || candidate.successes === null) return "";
  const more = candidate.successes - control.successes;
  return more === 0 ? ", as many solved" : `, ${whole(Math.abs(more))} ${more > 0 ? "more" : "fewer"} solved`;
}

function inMoney(control: Arm, candidate: Arm, tokenSaving: number): string[][] {
  const saving = savingOf(control.money ?? NaN, candidate.money ?? NaN);
  if (saving === null) return [];
  return [["  in money:", `${saved(saving)}${saving < 0 && tokenSaving > 0 ? ": tokens fall, but money rises" : ""}`]];
}

export function searchCosts({ arms }: Aggregate): string[] {
  return Object.entries(arms).flatMap(([name, { development }]) => {
    if (!development) return [];
    const { tokens, amortized_tokens_per_task: each, break_even_tasks: even } = development;
    const payback =
      even === null ? "it found no saving to pay that back" : `it breaks even after ${counted(even, "task")}`;
    return [
      `The search for ${name} cost ${counted(tokens, "token")}: with it a task costs ${whole(each ?? 0)}, and ${payback}.`,
    ];
  });
}

export function caveats({ arms, prices }: Aggregate): string[] {
  const perArm = Object.entries(arms).flatMap(([name, arm]) => {
    const { expected, settled, unknown_requests: unknown, abandoned } = arm;
    const lost = abandoned.physical_provider_attempts;
    const found = [
      settled < expected && `${whole(expected - settled)} of ${counted(expected, "episode")} not settled`,
      unknown > 0 && `${counted(unknown, "call")} of unknown cost`,
      lost > 0 && `${counted(lost, "call")} (${counted(abandoned.total_tokens, "token")}) in abandoned attempts`,
    ].filter((caveat) => caveat !== false);
    return found.length > 0 ? [`Not in ${name}'s tokens: ${found.join("; ")}.`] : [];
  });
  const undiscounted =
    prices?.cached_input !== undefined && Object.values(arms).some((it) => it.cached_tokens === null);
  return [...perArm, ...(undiscounted ? ["Input that the server did not report as cached is priced in full."] : [])];
}

export function distrust({ faults }: Pick<Aggregate, "faults">): string[] {
  return faults.map((fault) => `These figures cannot be trusted. The audit fails at ${fault}.`);
}
