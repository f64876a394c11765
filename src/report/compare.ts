import { brief, type Difference } from "../config/objects.js";
import type { Comparison } from "../evidence/compare.js";
import { counted, whole } from "../evidence/numbers.js";
import { describeNeed, describeSaving, describeShare, describeSuccess } from "../evidence/paired.js";
import { money, paragraphs, table } from "../terminal/table.js";
import { strongestSentence } from "./sentence.js";

/** What `hmm compare` prints. */
export function renderCompare(comparison: Comparison): string {
  const { control, candidate, metric, unit, verdict, pairs, clusters, unpaired, saving } = comparison;
  const inMoney = metric === "cost";
  const standings = Object.entries({ control, candidate }).map(([role, side]) => [
    role,
    side.label,
    `${whole(side.successes)}/${whole(side.episodes)}`,
    whole(side.tokens),
    inMoney ? money(side.spent) : "",
  ]);
  const notes = [
    pairs > 0 && `${counted(pairs, "pair")} in ${counted(clusters, "independent cluster")}.`,
    unpaired > 0 && `${counted(unpaired, "episode")} with no counterpart left out.`,
    inMoney && candidate.tokens < control.tokens && (saving.pct ?? 0) < 0 && "Tokens fall, but money rises.",
  ];
  return paragraphs(
    table([["", "", "solved", "tokens", inMoney ? unit : ""], ...standings], 2),
    pairs > 0 ? renderDifferences(comparison.differences) : "",
    [table(findings(comparison), 3), notes.filter((note) => note !== false).join(" ")].join("\n").trimEnd(),
    `Verdict: ${verdict}${reservation(comparison)}\n${strongestSentence(comparison)}`,
  );
}

/** The two halves of a claim, each with its verdict, value and bar. */
export function findings({ saving, success, tests_passed: share, min_saving, margin, unit }: Comparison): string[][] {
  return [
    [unit, saving.verdict, `${describeSaving(saving)}, bar ${min_saving}%`],
    ["success", success.verdict, `${describeSuccess(success)}, bar ${-margin}`],
    ...(share ? [["tests passed", share.verdict, describeShare(share)]] : []),
  ];
}

/** What stands between an inconclusive verdict and a firm one. */
export function reservation(comparison: Comparison): string {
  const { verdict, obstacles, pairs, saving, min_saving } = comparison;
  if (obstacles.length > 0 || verdict === "supported") return "";
  if (pairs > 0) return verdict === "inconclusive" ? ` (${describeNeed(comparison)})` : "";
  if (verdict === "refuted") return " (the totals contradict it)";
  const holds = (saving.worst_pct ?? -Infinity) >= min_saving;
  return holds ? " (it holds, but only as a point estimate: totals give no interval)" : " (some costs are unknown)";
}

/** Prompts are many and long, so they are named and not quoted. */
function renderDifferences(all: readonly Difference[]): string {
  if (all.length === 0) return "No recorded setting differs.";
  const isPrompt = ({ setting }: Difference): boolean => setting.startsWith("arm.prompts.");
  const prompts = new Set(all.filter(isPrompt).map(({ setting }) => setting.split(".").slice(2, 4).join(".")));
  const rows = all
    .filter((difference) => !isPrompt(difference))
    .map(({ setting, left, right }) => [`  ${setting}`, `${brief(left)} -> ${brief(right)}`]);
  if (prompts.size > 0) rows.push(["  arm.prompts", [...prompts].join(", ")]);
  return `Settings that differ:\n${table(rows, 2)}`;
}
