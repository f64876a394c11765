import { expect, test } from "vitest";
import { refused } from "../../src/evidence/audit/guard.js";
import { auditGraph } from "../../src/evidence/audit/reuse.js";
import { emptyTrace } from "../../src/evidence/audit/trace.js";
import { graphHash } from "../../src/graph/certificate.js";

const page = (text) => ({ type: "elements", elements: [{ id: 1, text, box: [0, 0, 9, 9], point: { x: 4, y: 4 } }] });
const node = (guard) => ({ tool: "click", args: "args", after: -1, guard });
const receipt = { exit: 0, partial: false, output: "output", view: "view" };

test.each([
  ["the same element", {}, page("Tea"), false],
  ["a changed element", {}, page("Coffee"), true],
  ["a view that is not at hand", {}, null, false],
  ["a text that is no view", {}, { type: "elements" }, true],
  ["a failed predecessor", { exit: 1 }, null, true],
  ["a receipt without a view", { view: undefined }, null, true],
])("a guard on a page, given %s", (_, change, view, expected) => {
  const texts = (hash) => ({ args: { id: 1 }, seen: page("Tea"), view })[hash];
  expect(refused(node({ kind: "unchanged", seen: "seen" }), { ...receipt, ...change }, texts)).toBe(expected);
});

test.each([
  ["contains", false, { partial: true }, false],
  ["contains", true, { partial: true }, true],
  ["equals", false, { partial: true }, true],
  ["equals", true, {}, false],
  ["contains", false, { exit: null }, true],
])("without texts, %s (negated: %s) on %j is refused: %s", (kind, not, change, expected) => {
  expect(refused(node({ kind, text: "text", not }), { ...receipt, ...change }, () => null)).toBe(expected);
});

test("a node must be bound to the view that the actor was shown", () => {
  const audit = (seen) => {
    const graph = { call: 1, root: 2, nodes: [node({ kind: "unchanged", seen })] };
    const trace = {
      ...emptyTrace(() => null),
      calls: new Map([[1, { actions: [2] }]]),
      running: new Set([2]),
      last: receipt,
    };
    return auditGraph(trace, { ...graph, hash: graphHash(graph) });
  };
  expect([audit("view"), audit("older")]).toEqual([null, expect.stringContaining("another view")]);
});
