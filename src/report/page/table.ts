import { counted, whole } from "../../evidence/numbers.js";
import type { TaskRow } from "../differ.js";
import type { TaskData } from "../html/data.js";
import { armLabel, html, type Markup } from "../html/markup.js";
import { COLUMNS, type Column, FILTERS } from "./columns.js";
import { choiceOf, fill, find, menu, onClick, taskButton } from "./dom.js";

const PAGE = 25;
/** The columns after these appear only for arms that have something in them. */
const ALWAYS = 3;

type Placed = Column & { readonly arm: number; readonly first: boolean };

/** Draws one page of rows at a time. Gives a way to ask for all the rows, as they are now filtered and sorted. */
export function mountTable(root: HTMLElement, { arms, rows }: TaskData): () => readonly TaskRow[] {
  const columns = arms.flatMap((_, arm) =>
    COLUMNS.map((column, at) => ({ ...column, arm, first: at === 0 })).filter(
      (column, at) => at < ALWAYS || rows.some((row) => valueIn(row, column)),
    ),
  );
  fill(root, frame(arms, columns));
  let listed = rows;
  let [sortedBy, direction, page] = [-1, 1, 0];
  const turn = (to: number): void => {
    page = Math.max(0, Math.min(to, Math.ceil(listed.length / PAGE) - 1));
    const shown = listed.slice(page * PAGE, (page + 1) * PAGE);
    const range =
      shown.length < listed.length ? `${whole(page * PAGE + 1)} to ${whole(page * PAGE + shown.length)} of ` : "";
    fill(
      find(root, "tbody"),
      shown.map((row) => line(row, columns)),
    );
    fill(find(root, "output"), `${range}${counted(listed.length, "task")}`);
    find(root, ".pager").hidden = listed.length <= PAGE;
  };
  const list = (): void => {
    const text = find<HTMLInputElement>(root, "input").value.trim().toLowerCase();
    const keeps = Object.values(FILTERS)[choiceOf(root, "filter")];
    listed = sorted(
      rows.filter((row) => keeps?.(row) && row.task.toLowerCase().includes(text)),
      columns[sortedBy],
      direction,
    );
    turn(0);
  };
  onClick(root, "turn", (step) => turn(page + Number(step)));
  onClick(root, "sort", (column, button) => {
    // The largest figures are the ones that people look for.
    direction = Number(column) === sortedBy ? -direction : Number(column) < 0 ? 1 : -1;
    sortedBy = Number(column);
    root.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
    button.parentElement?.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
    list();
  });
  root.addEventListener("input", list);
  list();
  return () => listed;
}

function frame(arms: readonly string[], columns: readonly Placed[]): Markup {
  const groups = arms.map((arm, at) => {
    return html`<th scope="colgroup" class="first group" colspan="${columns.filter((it) => it.arm === at).length}">${armLabel(arm, arms)}</th>`;
  });
  const heads = columns.map(
    ({ title, first }, at) =>
      html`<th scope="col" class="${first && "first"}"><button data-sort="${at}">${title}</button></th>`,
  );
  return html`<div class="controls"><label>Find <input type="search" placeholder="task id"></label>
${menu("filter", "Show", Object.keys(FILTERS))}<output></output>
<span class="pager"><button data-turn="-1">Previous</button><button data-turn="1">Next</button></span></div>
<div class="scroll" role="region" aria-label="Tasks" tabindex="0"><table><thead>
<tr><th scope="col" rowspan="2" class="words" aria-sort="ascending"><button data-sort="-1">task</button></th>${groups}</tr>
<tr>${heads}</tr></thead><tbody></tbody></table></div>`;
}

function line({ task, cells }: TaskRow, columns: readonly Placed[]): Markup {
  const figures = columns.map(
    ({ arm, first, show }) => html`<td class="${first && "first"}">${cells[arm] && show(cells[arm])}</td>`,
  );
  return html`<tr><th scope="row" class="words">${taskButton(task)}</th>${figures}</tr>`;
}

/** Without a column, the rows are in the order of their ids. */
function sorted(rows: TaskRow[], column: Placed | undefined, direction: number): TaskRow[] {
  if (!column) return direction > 0 ? rows : rows.reverse();
  const key = (row: TaskRow): number => direction * (valueIn(row, column) ?? direction * Number.MAX_SAFE_INTEGER);
  return rows.sort((a, b) => key(a) - key(b));
}

function valueIn({ cells }: TaskRow, { arm, value }: Placed): number | null {
  return cells[arm] ? value(cells[arm]) : null;
}
