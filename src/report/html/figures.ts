import { NATIVE } from "../../evidence/evidence.js";
import { share, whole } from "../../evidence/numbers.js";
import { breakdownRows, dearestShares } from "../breakdown.js";
import { armRows } from "../comparison.js";
import { conductRows } from "../conduct.js";
import type { Study } from "../study.js";
import type { Scatter, Waterfall } from "./data.js";
import { colourOf, html } from "./markup.js";
import { chart, dataTable, notes, type Section, section } from "./parts.js";

export function armsSection({ aggregate, evidence }: Study): Section {
  const arms = [...evidence.arms.keys()];
  const points = [...evidence.arms].flatMap(([label, { settled, expected, successes, totals, unknown_requests }]) => {
    if (settled === 0 || successes === null) return [];
    const [x, y] = [totals.total_tokens / settled, (100 * successes) / settled];
    return [{ label, x, y, colour: colourOf(label, arms), partial: settled < expected || unknown_requests > 0 }];
  });
  const totals = dataTable("Totals by arm", armRows(aggregate), { arms });
  if (points.length === 0) return section("arms", "Arms", "What each arm spent", totals);
  const scatter: Scatter = { kind: "scatter", points, x: "tokens per episode", y: "solved (%)" };
  const hollow = points.some(({ partial }) => partial)
    ? " A hollow mark has episodes left, or calls of unknown cost."
    : "";
  const plot = chart(scatter, "Each arm's success rate against its tokens per episode");
  return section(
    "arms",
    "Arms",
    "Success against tokens",
    notes([`Up and to the left is better.${hollow}`]),
    plot,
    totals,
  );
}

export function savingSection({ aggregate, evidence }: Study): Section | null {
  const { breakdown, control, candidate } = aggregate;
  if (!breakdown?.tokens) return null;
  const { native, context_handling, reuse } = breakdown.tokens;
  const between = native - context_handling;
  const arms = [...evidence.arms.keys()];
  const total = (label: string, to: number) => ({ label, from: 0, to, text: whole(to), colour: colourOf(label, arms) });
  const step = (label: string, from: number, saved: number) => {
    const text = `${saved < 0 ? "+" : "−"}${share(Math.abs(saved), native, 1)}`;
    return { label, from, to: from - saved, text, colour: saved < 0 ? "fail" : "pass" };
  };
  const bars: Waterfall["bars"] = [
    total(NATIVE, native),
    step("context handling", native, context_handling),
    total(control, between),
    step("reuse", between, reuse),
    total(candidate, between - reuse),
  ];
  const plot = chart({ kind: "waterfall", bars }, `Tokens, from ${NATIVE} to ${candidate}`);
  const hint = `Context handling is all that ${control} does differently from ${NATIVE}, and reuse is executing the graph. Percentages are of ${NATIVE}'s total.`;
  const parts = dataTable("The saving by part", breakdownRows(aggregate));
  const body = html`<div class="halves"><div>${plot}${notes(dearestShares(aggregate))}</div>${parts}</div>`;
  return section("saving", "Saving", "Where the saving comes from", notes([hint]), body);
}

export function conductSection({ aggregate, evidence }: Study): Section | null {
  const rows = conductRows(aggregate);
  const table = dataTable("Endings and graphs", rows, { arms: [...evidence.arms.keys()] });
  return rows.length > 1 ? section("endings", "Endings", "How episodes ended, and why graphs fell back", table) : null;
}
