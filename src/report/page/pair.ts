import { counted, whole } from "../../evidence/numbers.js";
import { type Paired, pairRows } from "../differ.js";
import type { TaskData } from "../html/data.js";
import { type Child, html, type Markup } from "../html/markup.js";
import { choiceOf, fill, find, keepDrawn, menu, taskButton } from "./dom.js";
import { compact, paint, STYLE } from "./style.js";

const MOST_SHOWN = 12;
const EXTREMES = 4;

/** Any two arms, task by task: a dot for each, and the tasks on which they differ by name. */
export function mountPair(root: HTMLElement, { arms, rows, pair }: TaskData): void {
  fill(
    root,
    html`<div class="controls">${menu("candidate", "Compare", arms, pair[0])}${menu("control", "with", arms, pair[1])}</div>
<div class="halves"><div><div class="chart" role="img" aria-label="Each task's tokens under the two arms"></div>
<p class="note">Each mark is a task, and a click opens it. Below the line, the first arm is the cheaper.</p></div><div class="lists"></div></div>`,
  );
  const chosen = (): [Paired[], string, string] => {
    const [candidate, control] = [choiceOf(root, "candidate"), choiceOf(root, "control")];
    return [pairRows(rows, candidate, control), arms[candidate] ?? "", arms[control] ?? ""];
  };
  const redraw = keepDrawn(find(root, ".chart"), (width) => dots(...chosen(), width));
  const list = (): void => fill(find(root, ".lists"), lists(...chosen()));
  list();
  root.addEventListener("change", () => {
    redraw();
    list();
  });
}

function lists(pairs: readonly Paired[], candidate: string, control: string): Markup {
  if (pairs.length === 0) return html`<p class="note">These arms have settled no task in common.</p>`;
  const better = (side: number, tone: string, arm: string): Markup => {
    const tasks = pairs.filter(({ solved }) => solved * side > 0).map(({ task }) => html`<li>${taskButton(task)}</li>`);
    const rest = tasks.slice(MOST_SHOWN);
    return html`<h3 class="key ${tone}">Solved more often by ${arm}: ${counted(tasks.length, "task")}</h3>
<ul class="chips">${tasks.slice(0, MOST_SHOWN)}</ul>
${rest.length > 0 && html`<details><summary>${whole(rest.length)} more</summary><ul class="chips">${rest}</ul></details>`}`;
  };
  const known = pairs.filter(isKnown);
  return html`${better(1, "pass", candidate)}${better(-1, "fail", control)}
<h3 class="key faint">Solved equally often: ${counted(pairs.filter(({ solved }) => solved === 0).length, "task")}</h3>
${extremes(
  `Where ${candidate} saved most`,
  known.filter(({ tokens }) => tokens < 0),
)}
${extremes(`Where ${candidate} cost most extra`, known.filter(({ tokens }) => tokens > 0).reverse())}`;
}

function extremes(title: string, pairs: readonly Paired[]): Child {
  const lines = pairs.slice(0, EXTREMES).map(({ task, candidate, control }) => {
    return html`<li>${taskButton(task)} <span>${whole(control.tokens)} → ${whole(candidate.tokens)} tokens</span></li>`;
  });
  return lines.length > 0 && html`<h3>${title}</h3><ul class="ranks">${lines}</ul>`;
}

/** Where a call has no usage, a task's tokens are not known, and it has no place on an axis. */
function isKnown({ candidate, control }: Paired): boolean {
  return candidate.unknown + control.unknown === 0 && candidate.tokens > 0 && control.tokens > 0;
}

function dots(pairs: readonly Paired[], candidate: string, control: string, width: number): Node {
  const points = pairs.filter(isKnown).map(({ task, solved, candidate: { tokens: y }, control: { tokens: x } }) => {
    const title = `${task}\n${control}: ${whole(x)}\n${candidate}: ${whole(y)}`;
    return { x, y, task, title, differs: solved !== 0, colour: solved === 0 ? "faint" : solved > 0 ? "pass" : "fail" };
  });
  if (points.length === 0) return new Text();
  const sizes = points.flatMap(({ x, y }) => [x, y]).sort((a, b) => a - b);
  const domain = [(sizes[0] ?? 1) / 1.2, (sizes.at(-1) ?? 1) * 1.2];
  const axis = {
    type: "log",
    domain,
    ticks: ticksFor(domain),
    tickFormat: compact,
    tickSize: 0,
    tickPadding: 6,
  } as const;
  const [same, differing] = [false, true].map((differs) => points.filter((point) => point.differs === differs));
  // The unseen stroke makes a mark easier to hit.
  const dot = { x: "x", y: "y", fill: paint, ariaLabel: "task", stroke: "transparent", strokeWidth: 6 };
  const plot = Plot.plot({
    width,
    height: Math.min(width, 400),
    marginTop: 30,
    marginBottom: 40,
    style: STYLE,
    x: { ...axis, label: `${control}, tokens` },
    y: { ...axis, label: `${candidate}, tokens` },
    color: { type: "identity" },
    marks: [
      Plot.frame({ stroke: "var(--line)" }),
      Plot.line(domain, {
        x: Plot.identity,
        y: Plot.identity,
        stroke: "currentColor",
        strokeWidth: 1,
        strokeDasharray: "3 3",
      }),
      Plot.dot(same, { ...dot, r: 3, fillOpacity: 0.7 }),
      Plot.dot(differing, {
        ...dot,
        r: 4,
        symbol: ({ colour }: { colour: string }) => (colour === "pass" ? "triangle" : "square"),
      }),
      Plot.tip(points, Plot.pointer({ x: "x", y: "y", title: "title" })),
    ],
  });
  for (const mark of plot.querySelectorAll("g[aria-label=dot] > *")) {
    mark.setAttribute("data-task", mark.getAttribute("aria-label") ?? "");
  }
  return plot;
}

/** d3 crowds the ticks of a logarithmic axis at the top of each decade. */
function ticksFor([low = 1, high = 1]: readonly number[]): number[] {
  const steps = high / low > 300 ? [1] : high / low > 6 ? [1, 2, 5] : [1, 1.5, 2, 3, 5, 7];
  const ticks = Array.from({ length: 10 }, (_, power) => steps.map((step) => step * 10 ** power));
  return ticks.flat().filter((tick) => tick >= low && tick <= high);
}
