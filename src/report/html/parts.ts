import type { Chart } from "./data.js";
import { armLabel, type Child, html, type Markup } from "./markup.js";

export interface Section {
  readonly id: string;
  /** Its name in the page's menu. */
  readonly short: string;
  readonly body: Markup;
}

export function section(id: string, short: string, title: string, ...content: Child[]): Section {
  return { id, short, body: html`<h2>${title}</h2>${content}` };
}

/** The page draws it. Its figures also stand nearby as text, for readers who cannot see it. */
export function chart(spec: Chart, label: string): Markup {
  return html`<div class="chart" role="img" aria-label="${label}" data-chart="${JSON.stringify(spec)}"></div>`;
}

export function notes(lines: readonly string[]): Markup {
  return html`${lines.map((line) => html`<p class="note">${line}</p>`)}`;
}

/** The first row is the head, and the first `left` columns align to the left. Names among `arms` get their colour. */
export function dataTable(
  label: string,
  [head = [], ...rows]: readonly (readonly string[])[],
  { arms = [], left = 1 }: { arms?: readonly string[]; left?: number } = {},
): Markup {
  const side = (column: number): string => (column < left ? "words" : "");
  const content = (text: string): Child => {
    const [first = "", ...more] = text.split("\n");
    return arms.includes(text) ? armLabel(text, arms) : [first, more.map((line) => html`<small>${line}</small>`)];
  };
  const heads = head.map((text, at) =>
    text ? html`<th scope="col" class="${side(at)}">${content(text)}</th>` : html`<td></td>`,
  );
  const lines = rows.map(([name = "", ...cells]) => {
    const rest = cells.map((text, at) => html`<td class="${side(at + 1)}">${content(text)}</td>`);
    return html`<tr><th scope="row" class="words depth-${name.search(/\S/) / 2}">${content(name)}</th>${rest}</tr>`;
  });
  return html`<div class="scroll" role="region" aria-label="${label}" tabindex="0">
<table><thead><tr>${heads}</tr></thead><tbody>${lines}</tbody></table></div>`;
}
