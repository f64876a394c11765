import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { buildGraph } from "../../src/graph/build.js";
import { eligible, isClosed } from "../../src/graph/eligible.js";
import { holds } from "../../src/graph/guard.js";

const seeded = { seed: 7, numRuns: 2000 };
const receipt = (exit, output = "", partial = false) => ({ exit, output, partial });
const run = (command, rest = {}) => ({ tool: "run", args: { command }, ...rest });
const done = (rest = {}) => ({ tool: "done", args: {}, ...rest });
const exit = (code, not = false) => ({ kind: "exit", code, not });
const build = (...drafts) => buildGraph(drafts, ["run"], 8);

const word = fc.constantFrom("", "ok", "ok\n", "not ok", "a\r\nb", "a\nb");
const guards = fc.oneof(
  fc.record({ kind: fc.constant("exit"), code: fc.nat(2), not: fc.boolean() }),
  fc.record({ kind: fc.constantFrom("contains", "equals"), text: word, not: fc.boolean() }),
);
const receipts = fc.record({ exit: fc.option(fc.nat(2)), output: word, partial: fc.boolean() });
const drafts = fc.array(
  fc.record(
    {
      tool: fc.constantFrom("run", "run", "done"),
      args: fc.record({ command: fc.constantFrom("ls", "cat <file name>") }),
      after: fc.integer({ min: -2, max: 3 }),
      guard: guards,
    },
    { requiredKeys: ["tool", "args"] },
  ),
  { maxLength: 5 },
);

describe("a guard", () => {
  test.each([
    [exit(0), receipt(0), true],
    [exit(0), receipt(1), false],
    [exit(0, true), receipt(1), true],
    [exit(0, true), receipt(null), null],
    [{ kind: "equals", text: "a\nb", not: false }, receipt(0, "a\r\nb\r\n"), true],
    [{ kind: "equals", text: "a", not: false }, receipt(0, "a", true), null],
    [{ kind: "contains", text: "a", not: false }, receipt(1, "cat", true), true],
    [{ kind: "contains", text: "Error", not: true }, receipt(0, "fine so far", true), null],
    [{ kind: "contains", text: ".*", not: false }, receipt(0, "text"), false],
  ])("%j on %j is %s", (guard, given, value) => expect(holds(guard, given)).toBe(value));

  test("and its negation disagree, unless both are unknown", () => {
    fc.assert(
      fc.property(guards, receipts, (guard, given) => {
        const value = holds(guard, given);
        expect(holds({ ...guard, not: !guard.not }, given)).toBe(value === null ? null : !value);
      }),
      seeded,
    );
  });
});

describe("building a graph", () => {
  test("chains nodes that name no predecessor, each on the success of the one before", () => {
    expect(build(run("a"), done()).graph).toEqual([
      run("a", { after: -1, guard: exit(0) }),
      done({ after: 0, guard: exit(0) }),
    ]);
  });

  test("makes a node after done its alternative", () => {
    expect(build(run("a"), done(), run("b", { guard: exit(0, true) })).graph.map(({ after }) => after)).toEqual([
      -1, 0, 0,
    ]);
  });

  test.each([
    ["bad_predecessor", [run("a", { after: 0 })]],
    ["bad_predecessor", [done(), run("a", { after: 0 })]],
    ["unknown_tool", [{ tool: "browse", args: {} }]],
    ["too_large", Array(9).fill(run("a"))],
  ])("drops one with %s", (reason, nodes) => expect(build(...nodes)).toEqual({ kind: "dropped", reason }));
});

describe("eligibility", () => {
  test("admits exactly the closed successors whose guard is true, and every walk ends", () => {
    let admitted = 0;
    fc.assert(
      fc.property(drafts, fc.infiniteStream(receipts), (nodes, stream) => {
        const { graph } = build(...nodes);
        for (let last = -1; graph; ) {
          const given = stream.next().value;
          const found = eligible(graph, last, given);
          const right = [...graph.keys()].filter(
            (at) => graph[at].after === last && holds(graph[at].guard, given) && graph[at].args.command === "ls",
          );
          expect(found.nodes ?? []).toEqual(right);
          if (right.length === 0) return;
          expect(right[0]).toBeGreaterThan(last);
          last = right[0];
          admitted++;
        }
      }),
      seeded,
    );
    expect(admitted).toBeGreaterThan(10);
  });

  test.each([
    ["exhausted", [], receipt(0)],
    ["guard_false", [run("a")], receipt(1)],
    ["guard_unknown", [run("a")], receipt(null)],
    ["open_arguments", [run("kill {{pid}}")], receipt(0)],
  ])("names the reason %s", (reason, nodes, given) => {
    expect(eligible(build(...nodes).graph, -1, given)).toEqual({ kind: "none", reason });
  });

  test.each(["<fixed code>", "...", "TODO", "cat <FILE>", "rm <path>", "echo {{ result }}", "open <file_name> now"])(
    "takes %j for a placeholder",
    (text) => expect(isClosed({ list: [text] })).toBe(false),
  );

  test.each(["python check.py", "sort <in >out", "if a < b and c > d:\n    pass\n", "<p>text</p>", "x[...]"])(
    "takes %j as meant",
    (text) => expect(isClosed({ text })).toBe(true),
  );
});
