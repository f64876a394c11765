import type { Chart, Intervals, Waterfall } from "../html/data.js";
import { scatter } from "./scatter.js";
import { compact, GRID, INK, LETTER, paint, STYLE } from "./style.js";

export function drawChart(chart: Chart, width: number): Node {
  if (chart.kind === "intervals") return intervals(chart, width);
  return chart.kind === "scatter" ? scatter(chart, width) : waterfall(chart, width);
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
      labelled ? Plot.ruleY(estimates, { y, ...GRID }) : null,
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
