import fc from "fast-check";
import { PNG } from "pngjs";
import { expect, test } from "vitest";
import { holds } from "../../src/graph/guard.js";

/** A white image of 160x210 with a black square of 8 at each of `corners`. */
function screenshot(...corners) {
  const png = new PNG({ width: 160, height: 210 });
  png.data.fill(255);
  for (const [x, y] of corners) {
    for (let at = 0; at < 64; at++) png.data.writeUInt32BE(0xff, ((y + (at >> 3)) * 160 + x + (at & 7)) * 4);
  }
  return { type: "image_url", image_url: { url: `data:image/png;base64,${PNG.sync.write(png).toString("base64")}` } };
}

const verdict = (seen, view, args, exit = 0) =>
  holds({ kind: "unchanged", seen }, { exit, output: "", partial: false, view }, args);

test("a change at the target refuses, and one far from it does not", () => {
  const property = fc.property(fc.nat(152), fc.nat(60), (x, y) => {
    const [seen, args] = [screenshot([x, y]), { x: x + 4, y: y + 4 }];
    expect(verdict(seen, screenshot([x, y], [x, y + 100]), args)).toBe(true);
    expect(verdict(seen, screenshot([x, y + 100]), args)).toBe(false);
  });
  fc.assert(property, { seed: 1, numRuns: 20 });
});

test("both ends of a drag are bound", () => {
  expect(verdict(screenshot(), screenshot([100, 150]), { x: 10, y: 10, to_x: 104, to_y: 154 })).toBe(false);
});

test("only a predecessor that succeeded, a view and a target inside it admit", () => {
  const [blank, at] = [screenshot(), { x: 10, y: 10 }];
  expect(verdict(blank, blank, at, 1)).toBe(false);
  expect(verdict(blank, blank, at, null)).toBe(null);
  expect(verdict(blank, undefined, at)).toBe(null);
  expect(verdict(blank, { type: "elements", elements: [] }, at)).toBe(null);
  for (const args of [{ x: 160, y: 10 }, { x: "left", y: 10 }, { id: 1 }])
    expect(verdict(blank, blank, args)).toBe(null);
});
