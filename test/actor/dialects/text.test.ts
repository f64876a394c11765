import fc from "fast-check";
import { expect, test } from "vitest";
import { actionOf, callOf } from "../../../src/actor/dialects/calls.js";
import { readScript, writeStatement } from "../../../src/actor/dialects/script.js";
import { textDialect } from "../../../src/actor/dialects/text.js";

const check = { tool: "run", args: { command: "python check.py" } };
const done = { tool: "done", args: {} };
const CODE = "def f():\n    return 1\n";
const BLOCK = `\`\`\`python\n${CODE}\`\`\``;
const write = { tool: "write_file", args: { path: "solution.py", content: CODE } };
const effectOf = ({ tool, args }) =>
  tool === "write_file"
    ? { kind: "write", path: args.path }
    : { kind: args.command === check.args.command ? "check" : "other" };
const dialect = textDialect({ answerFile: "solution.py", check, effectOf });
const ASK = { system: "", example: [], plan: null, stopAtPlanEnd: false, closing: false };

function read(content, ask = {}, cutOff = false) {
  const reading = dialect.decode({ message: { role: "assistant", content }, cutOff }, {}, { ...ASK, ...ask });
  return { ...reading, actions: reading.message.tool_calls?.map(actionOf) ?? [] };
}

test("lines after the first action are its successors where a graph is asked for", () => {
  expect(read(`${BLOCK}\nCHECK\nDONE`, { plan: "" })).toMatchObject({ actions: [write], drafts: [check, done] });
});

test("they are a batch otherwise, whose results the actor sees before it ends", () => {
  const ls = { tool: "run", args: { command: "ls -a" } };
  expect(read(`${BLOCK}\nRUN ls -a\nCHECK\nDONE`)).toMatchObject({ actions: [write, ls, check], drafts: [] });
});

test.each([
  ["prose around it", `Sure! I will CHECK it.\n\n${BLOCK}\n\nThat should do.\nCHECK`],
  ["CRLF", `${BLOCK}\nCHECK\n`.replaceAll("\n", "\r\n")],
  ["no language", `\`\`\`\n${CODE}\`\`\`\n**CHECK**`],
  ["the command inside the fence", `\`\`\`python\n${CODE}\nCHECK\n\`\`\``],
  ["a block of usage too", `\`\`\`python\nprint(f())\n\`\`\`\n${BLOCK}\n\`\`\`text\n1\n\`\`\`\n\`CHECK\``],
  ["an indented fence", `1. Write:\n${BLOCK.replace(/^/gm, "   ")}\nCHECK`],
  ["more after DONE", `${BLOCK}\nCHECK\nDONE\nRUN rm solution.py`],
])("a reply with %s reads like a clean one", (_, content) => expect(read(content).actions).toEqual([write, check]));

test("DONE is credited after the stop string only when the actor wrote it", () => {
  const ask = { plan: "", stopAtPlanEnd: true };
  const [stop] = dialect.encode({ messages: [] }, { ...ASK, ...ask }).stop;
  const served = (text) => text.split(stop)[0];
  expect(read(served(`${BLOCK}\nCHECK\nDONE\n\nNow, to explain`), ask).drafts).toEqual([check, done]);
  expect(read(served(`${BLOCK}\nCHECK\n`), ask).drafts).toEqual([check]);
  expect(read(`${BLOCK}\nC`, ask, true).drafts).toEqual([]);
});

test("what the output cap cut short does not run", () => {
  expect(read("```python\ndef f():\n    ret", {}, true)).toMatchObject({ actions: [], malformed: true });
  expect(read(`${BLOCK}\nRUN rm -r bu`, {}, true).actions).toEqual([write]);
});

test("prose alone is malformed, except as the final message", () => {
  expect(read("I think it works.").malformed).toBe(true);
  expect(read("I think it works.", { closing: true }).malformed).toBe(false);
  expect(read("DONE")).toMatchObject({ actions: [], malformed: false });
});

test("a history of tool calls becomes alternating text, with no tools", () => {
  const messages = [
    { role: "user", content: "task" },
    { role: "assistant", content: null, tool_calls: [callOf("a", write), callOf("b", check)] },
    { role: "tool", tool_call_id: "a", content: "written" },
    { role: "tool", tool_call_id: "b", content: "passed" },
  ];
  expect(dialect.encode({ messages, tools: [] }, { ...ASK, system: "be brief" })).toEqual({
    messages: [
      { role: "system", content: "be brief" },
      { role: "user", content: "task" },
      { role: "assistant", content: `${BLOCK}\nCHECK` },
      { role: "user", content: "written\npassed" },
    ],
  });
});

test("any script reads back as it was written", () => {
  const line = fc.constantFrom("x = 1", "    ```", "```", "````python", "RUN ls", "", "  # DONE", "\tCHECK");
  const code = fc.array(line).map((lines) => `${[...lines, "pass"].join("\n")}\n`);
  const statement = fc.oneof(
    fc.record({ kind: fc.constant("code"), language: fc.constant("python"), code }),
    fc.record({ kind: fc.constant("run"), command: fc.constantFrom("ls", "echo `date` ```", "CHECK") }),
    fc.constant({ kind: "check" }),
  );
  fc.assert(
    fc.property(fc.array(statement), (script) => {
      expect(readScript(script.map(writeStatement).join("\nsome prose\n"), false)).toEqual(script);
    }),
    { seed: 3, numRuns: 300 },
  );
});
