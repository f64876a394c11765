import { whole } from "../../evidence/numbers.js";
import type { Chart, Intervals, Scatter, Waterfall } from "../html/data.js";

export const STYLE = { fontFamily: "inherit", fontSize: "12px", overflow: "visible" };
const GRID = { stroke: "var(--line)", strokeOpacity: 1 };
const INK = "var(--ink)";
const LETTER = 7;
const { format: compact } = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 2 });

export function drawChart(chart: Chart, width: number): Node {
  if (chart.kind === "intervals") return intervals(chart, width);
  return chart.kind === "scatter" ? scatter(chart, width) : waterfall(chart, width);
}

export function paint({ colour }: { colour: string }): string {
  return `var(--${colour})`;
}

/** Labels stand above their rows, so that long ones cost a narrow screen no width. */
function intervals({ estimates, bar, unit, domain }: Intervals, width: number): Node {
  const labelled = estimates.some(({ label }) => label);
  const y = (_: unknown, row: number): number => row;
  const [x1, x2] = [0, 1].map((end) => estimates.map(({ interval }) => interval?.[end]));
  return Plot.plot({
    width,
    height: 40 + estimates.length * (labelled ? 42 : 20),
    marginTop: 16,
    marginBottom: 22,
    marginLeft: 12,
    marginRight: 16,
    style: STYLE,
    x: {
      domain,
      label: null,
      nice: true,
      ticks: width / 90,
      tickSize: 0,
      tickPadding: 6,
      tickFormat: (tick) => `${tick}${unit}`,
    },
    y: { type: "point", axis: null, padding: 0.5, align: labelled ? 0.75 : 0.5 },
    color: { type: "identity" },
    marks: [
      Plot.gridX({ ...GRID, ticks: width / 90 }),
      Plot.ruleX([0], { stroke: "var(--muted)" }),
      Plot.ruleX([bar], { stroke: INK, strokeDasharray: "3 3" }),
      Plot.text([bar], { x: Plot.identity, text: () => `bar ${bar}${unit}`, frameAnchor: "top", dy: -15, fill: INK }),
      Plot.ruleY(estimates, { y, x1, x2, stroke: paint, strokeWidth: 10, strokeOpacity: 0.4, strokeLinecap: "butt" }),
      Plot.dot(estimates, { y, x: "value", fill: paint, r: 6, stroke: "var(--card)" }),
      Plot.text(estimates, {
        y,
        text: "label",
        frameAnchor: "left",
        dx: 6,
        dy: -16,
        fill: INK,
        lineWidth: width / 12,
        textOverflow: "ellipsis-start",
        stroke: "var(--page)",
        strokeWidth: 4,
      }),
    ],
  });
}

function scatter({ points, x, y, joined }: Scatter, width: number): Node {
  const height = width < 600 ? 280 : 320;
  const widest = 1.15 * Math.max(1, ...points.map((point) => point.x));
  const title = (point: (typeof points)[number]): string =>
    `${point.label}\n${whole(point.x)} ${x}\n${point.y.toFixed(1)} ${y}`;
  const lasts = new Map(points.map((point) => [point.label, point]));
  const named = [...lasts.values()].map((it) => ({ ...it, label: `${it.label} ${it.y.toFixed(0)}%` }));
  const lifts = liftsFor(
    named.map((it) => ({
      x: (it.x / widest) * (width - 60),
      y: (it.y / 100) * (height - 70),
      size: it.label.length * LETTER,
    })),
  );
  return Plot.plot({
    width,
    height,
    marginTop: 34,
    marginBottom: 40,
    style: STYLE,
    x: { domain: [0, widest], label: x, ticks: width / 100, tickFormat: compact, tickSize: 0, tickPadding: 8 },
    y: { domain: [0, 100], label: y, ticks: 5, tickSize: 0 },
    color: { type: "identity" },
    marks: [
      Plot.gridY({ ...GRID, ticks: 5 }),
      Plot.ruleY([0]),
      joined ? Plot.line(points, { x: "x", y: "y", z: "label", stroke: paint }) : null,
      Plot.dot(points, {
        x: "x",
        y: "y",
        r: joined ? 4 : 6,
        stroke: paint,
        strokeWidth: 2,
        fill: (it) => (it.partial ? "none" : paint(it)),
      }),
      named.map((point, at) =>
        Plot.text([point], {
          x: "x",
          y: "y",
          text: "label",
          dy: -(lifts[at] ?? 0),
          fill: paint,
          fontWeight: 600,
          fontSize: 13,
        }),
      ),
      Plot.tip(points, Plot.pointer({ x: "x", y: "y", title })),
    ],
  });
}

/** How far above its point each label goes: the nearest place that no point or earlier label has taken. */
function liftsFor(points: readonly { x: number; y: number; size: number }[]): number[] {
  const taken = points.map((point) => ({ ...point, size: 14 }));
  return points.map(({ x, y, size }) => {
    const isFree = (lift: number): boolean =>
      y + lift > 6 && taken.every((it) => Math.abs(it.x - x) > (it.size + size) / 2 || Math.abs(it.y - y - lift) > 14);
    const lift = [17, -17, 33, -33, 49, -49, 65, -65].find(isFree) ?? 17;
    taken.push({ x, y: y + lift, size });
    return lift;
  });
}

function waterfall({ bars }: Waterfall, width: number): Node {
  const y = (_: unknown, row: number): number => row;
  return Plot.plot({
    width,
    height: 250,
    marginLeft: 112,
    marginRight: 16 + LETTER * Math.max(...bars.map(({ text }) => text.length)),
    marginBottom: 40,
    style: STYLE,
    x: { label: "tokens", ticks: width / 130, tickFormat: compact, tickSize: 0, tickPadding: 8 },
    y: { type: "band", label: null, tickSize: 0, tickPadding: 8, padding: 0.3, tickFormat: (row) => bars[row]?.label },
    color: { type: "identity" },
    marks: [
      Plot.gridX({ ...GRID, ticks: width / 130 }),
      Plot.barX(bars, {
        y,
        x1: "from",
        x2: "to",
        fill: paint,
        fillOpacity: ({ from }) => (from === 0 ? 1 : 0.35),
        rx: 3,
      }),
      Plot.text(bars, {
        y,
        x: ({ from, to }) => Math.max(from, to),
        text: "text",
        textAnchor: "start",
        dx: 6,
        fill: INK,
      }),
    ],
  });
}
