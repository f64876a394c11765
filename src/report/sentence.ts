import type { Comparison } from "../evidence/compare.js";
import { counted, percent, whole } from "../evidence/numbers.js";

/** The strongest sentence that the evidence carries, whatever was asked of it. */
export function strongestSentence(comparison: Comparison): string {
  const { obstacles, benchmark, phase, observe, scripted, tasks, pairs, candidate } = comparison;
  if (obstacles.length > 0) return `Nothing can be claimed: ${obstacles.join("; ")}.`;
  const terms = [
    `${phase} split`,
    counted(tasks, "task"),
    observe && `observing ${observe}`,
    scripted && "scripted actor",
  ];
  const scope = `On ${benchmark} (${terms.filter(Boolean).join(", ")})`;
  if (pairs === 0) return `${scope}, as a point estimate only, ${candidate.label} ${observed(comparison)}.`;
  return `${scope}, ${candidate.label} ${shownSaving(comparison)}, ${shownSuccess(comparison)}.`;
}

function observed({ saving, metric, control, candidate }: Comparison): string {
  const pct = saving.worst_pct;
  const more = candidate.successes - control.successes;
  const solved = more === 0 ? "as many" : `${whole(Math.abs(more))} ${more > 0 ? "more" : "fewer"}`;
  const spent =
    pct === null ? "had an unknown cost beside" : `spent ${amount(pct, percent(Math.abs(pct)), metric)} than`;
  return `${spent} ${control.label} and solved ${solved}`;
}

function shownSaving({ saving: { supported_pct: pct }, metric, control }: Comparison): string {
  if (pct === null) return `is not shown to spend ${amount(0, "", metric)} than ${control.label}`;
  return `spends ${amount(pct, pct > 0 ? `at least ${pct}%` : "", metric)} than ${control.label}`;
}

function shownSuccess({ success: { supported_margin: margin, interval } }: Comparison): string {
  if (margin === null || interval === null) return "and its success rate may be far lower";
  if (margin === 0) return "and its success rate is higher";
  const bound = counted(margin, "point");
  return `and its success rate is ${interval[1] < 0 ? `lower, by up to ${bound}` : `at worst ${bound} lower`}`;
}

function amount(saving: number, size: string, metric: Comparison["metric"]): string {
  const less = metric === "cost" ? "less" : "fewer";
  return `${size} ${saving < 0 ? "more" : less} ${metric === "cost" ? "money" : "tokens"}`.trim();
}
