export const STYLE = { fontFamily: "inherit", fontSize: "12px", overflow: "visible" };
export const GRID = { stroke: "var(--line)", strokeOpacity: 1 };
export const INK = "var(--ink)";
/** About the width of a letter in a chart, in pixels. */
export const LETTER = 7;
const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 2 });

export function compact(tick: number): string {
  return COMPACT.format(tick).replace("K", "k");
}

export function paint({ colour }: { colour: string }): string {
  return `var(--${colour})`;
}
