import { sum, whole } from "../../evidence/numbers.js";
import type { Cell, TaskRow } from "../differ.js";
import { type Child, html } from "../html/markup.js";

export interface Column {
  readonly title: string;
  /** Null sorts last, in either direction. */
  value(cell: Cell): number | null;
  show(cell: Cell): Child;
}

/** What each arm can have in the table of tasks. */
export const COLUMNS: readonly Column[] = [
  { title: "solved", value: rateOf, show: outcome },
  { ...count("tokens", ({ tokens }) => tokens), show: tokensOf },
  count("calls", ({ calls }) => calls),
  count("subst.", ({ substitutions }) => substitutions),
  count("fell back", ({ fallbacks }) => fallbacks),
];

export const FILTERS: Readonly<Record<string, (row: TaskRow) => boolean>> = {
  "all tasks": () => true,
  "arms differ in success": (row) => new Set(ratesOf(row)).size > 1,
  "every arm solved": (row) => Math.min(...ratesOf(row)) === 1,
  "no arm solved": (row) => Math.max(...ratesOf(row)) === 0,
  "a graph fell back": ({ cells }) => sum(cells, ({ fallbacks }) => fallbacks) > 0,
  "unknown cost or abandoned": ({ cells }) => sum(cells, ({ unknown, abandoned }) => unknown + abandoned) > 0,
};

function count(title: string, amount: (cell: Cell) => number): Column {
  return {
    title,
    value: (cell) => (cell.settled > 0 ? amount(cell) : null),
    show: (cell) => (cell.settled > 0 ? whole(amount(cell)) : "–"),
  };
}

function rateOf({ solved, settled }: Cell): number | null {
  return solved === null ? null : solved / settled;
}

function ratesOf({ cells }: TaskRow): number[] {
  return cells.map(rateOf).filter((rate) => rate !== null);
}

function outcome({ solved, settled }: Cell): Child {
  if (solved === null) return "–";
  const text = settled > 1 ? `${solved}/${settled}` : solved > 0 ? "yes" : "no";
  return html`<span class="result ${solved === settled ? "pass" : solved === 0 ? "fail" : "open"}">${text}</span>`;
}

function tokensOf({ settled, tokens, unknown }: Cell): string {
  if (settled === 0) return "–";
  return unknown === 0 ? whole(tokens) : tokens > 0 ? `≥ ${whole(tokens)}` : "unknown";
}
