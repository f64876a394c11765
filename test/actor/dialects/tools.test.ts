// biome-ignore-all lint/suspicious/noThenProperty: `then` is the wire name of a graph
import fc from "fast-check";
import { expect, test } from "vitest";
import { toolsDialect } from "../../../src/actor/dialects/tools.js";

const parameters = { type: "object", properties: { command: { type: "string" } }, required: ["command"] };
const request = {
  messages: [{ role: "user", content: "task" }],
  tools: [{ type: "function", function: { name: "run", parameters } }],
};
const ASK = { system: "", example: [], plan: "next steps", stopAtPlanEnd: false, closing: false };
const call = (args, name = "run") => ({
  id: "a",
  type: "function",
  function: { name, arguments: typeof args === "string" ? args : JSON.stringify(args) },
});
const read = (...tool_calls) =>
  toolsDialect.decode({ message: { role: "assistant", content: null, tool_calls }, cutOff: false }, request, ASK);

test("`then` is optional, free of $ref and anyOf, and there only when a graph is asked for", () => {
  const [tool] = toolsDialect.encode(request, ASK).tools;
  expect(tool.function.parameters).toMatchObject({ required: ["command"], properties: { then: { type: "array" } } });
  expect(JSON.stringify(tool)).not.toMatch(/\$ref|anyOf/);
  expect(toolsDialect.encode(request, { ...ASK, plan: null })).toEqual(request);
});

test.each([
  ["a list", (list) => list],
  ["a JSON string", JSON.stringify],
  ["a list with JSON strings in it", (list) => list.map((node) => ({ ...node, args: JSON.stringify(node.args) }))],
])("a graph is read from %s, and the host does not see it", (_, as) => {
  const then = as([
    { tool: "run", args: { command: "b" }, if: { contains: "x", not: true }, after: -1 },
    { tool: "done" },
  ]);
  const reading = read(call({ command: "a", then }));
  expect(reading.message.tool_calls).toEqual([call({ command: "a" })]);
  expect(reading.drafts).toEqual([
    { tool: "run", args: { command: "b" }, guard: { kind: "contains", text: "x", not: true }, after: -1 },
    { tool: "done", args: {} },
  ]);
});

test.each([
  ["prose", "run the tests"],
  ["a missing argument", [{ tool: "run", args: {} }]],
  ["two conditions", [{ tool: "done", if: { exit: 0, contains: "ok" } }]],
  ["a condition under another name", [{ tool: "done", when: "it passes" }]],
])("a graph with %s is dropped while its root still runs", (_, then) => {
  expect(read(call({ command: "a", then }))).toMatchObject({
    message: { tool_calls: [call({ command: "a" })] },
    drafts: [],
    dropped: ["unreadable"],
    malformed: false,
  });
});

test("only the last call of a reply carries a graph", () => {
  const reading = read(call({ command: "a", then: [{ tool: "done" }] }), call({ command: "b" }));
  expect(reading).toMatchObject({ drafts: [], dropped: ["not_last"] });
});

test("calling done ends the episode with its message", () => {
  expect(read(call({ message: "All set" }, "done"))).toMatchObject({ malformed: false });
  expect(read(call({ message: "All set" }, "done")).message).toEqual({ role: "assistant", content: "All set" });
});

test("an empty reply, an unknown tool and cut arguments are malformed", () => {
  for (const calls of [[], [call({}, "browse")], [call('{"command":')]]) expect(read(...calls).malformed).toBe(true);
});

test("whatever the arguments, the host gets a JSON object without a graph", () => {
  const anything = fc.oneof(
    fc.string(),
    fc.json(),
    fc.jsonValue().map((then) => JSON.stringify({ command: "a", then })),
  );
  fc.assert(
    fc.property(anything, (text) => {
      const args = JSON.parse(read(call(text)).message.tool_calls[0].function.arguments);
      expect(Object.getPrototypeOf(args)).toBe(Object.prototype);
      expect(args).not.toHaveProperty("then");
    }),
    { seed: 5, numRuns: 500 },
  );
});
