import { isDeepStrictEqual } from "node:util";
import { PNG } from "pngjs";
import { inPixels, type Point, type Screenshot, type Target, type Units, type View } from "./view.js";

/** The box around a point, as shares of the image's width, and the share of its pixels that may differ. */
export interface Region {
  readonly width: number;
  readonly height: number;
  readonly tolerance: number;
}

type Bound = { readonly seen: View; readonly units?: Units };

/** Calibrated on the train split by scripts/bench-miniwob-guard.js. */
export const REGION: Region = { width: 96 / 160, height: 24 / 160, tolerance: 0.005 };

/** A smaller step in every channel is a shade of the same colour, as under a pointer. */
const SHADE = 24;

/** Whether each target looks now as it did when the actor saw it. Null for a target that was not to be seen. */
export function unchanged(targets: readonly Target[], bound: Bound, now: View): boolean | null {
  const verdicts = compare(targets, bound, now);
  return verdicts.includes(false) ? false : verdicts.includes(null) ? null : true;
}

function compare(targets: readonly Target[], { seen, units = "pixels" }: Bound, now: View): (boolean | null)[] {
  if (seen.type === "image_url" && now.type === "image_url") {
    const [before, after] = [pixelsOf(seen), pixelsOf(now)];
    return targets.map((target) => {
      const share = "x" in target ? changedShare(inPixels(target, units, before), before, after, REGION) : null;
      return share === null ? null : share <= REGION.tolerance;
    });
  }
  if (seen.type !== "elements" || now.type !== "elements") return [null];
  return targets.map((target) => {
    const [before, after] = [seen, now].map((view) =>
      view.elements.find(({ id }) => "id" in target && id === target.id),
    );
    return before ? isDeepStrictEqual(before, after) : null;
  });
}

export function pixelsOf({ image_url: { url } }: Screenshot): PNG {
  return PNG.sync.read(Buffer.from(url.slice(url.indexOf(",") + 1), "base64"));
}

export function changedShare({ x, y }: Point, before: PNG, after: PNG, region: Region): number | null {
  const { width, height } = before;
  if (width !== after.width || height !== after.height || !(x >= 0 && x < width && y >= 0 && y < height)) return null;
  const span = (centre: number, share: number, limit: number): [number, number] => [
    Math.max(0, Math.round(centre - (share * width) / 2)),
    Math.min(limit, Math.round(centre + (share * width) / 2)),
  ];
  const [[left, right], [top, bottom]] = [span(x, region.width, width), span(y, region.height, height)];
  const differs = (at: number): boolean => Math.abs((before.data[at] ?? 0) - (after.data[at] ?? 0)) > SHADE;
  let changed = 0;
  for (let row = top; row < bottom; row++) {
    for (let at = (row * width + left) * 4; at < (row * width + right) * 4; at += 4) {
      if (differs(at) || differs(at + 1) || differs(at + 2)) changed++;
    }
  }
  return changed / ((right - left) * (bottom - top));
}
