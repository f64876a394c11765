import { whole } from "../../evidence/numbers.js";
import type { Scatter } from "../html/data.js";
import { compact, GRID, LETTER, paint, STYLE } from "./style.js";

export function scatter({ points, x, y, joined }: Scatter, width: number): Node {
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
