import fc from "fast-check";
import { expect, test } from "vitest";
import { readMarkup } from "../../../src/actor/embedded/markup.js";
import { RUN } from "../support.js";

const parameter = ([key, value]) => `<parameter=${key}>\n${value}\n</parameter>\n`;
const xml = (args) =>
  `<tool_call>\n<function=run>\n${Object.entries(args).map(parameter).join("")}</function>\n</tool_call>`;
const calls = (text) => readMarkup(text, [RUN], false).tool_calls.map((call) => call.function);

test("thinking, text and calls are parted, and a parameter takes its schema's type", () => {
  const text = `not ${xml({})}\n</think>\n\nNow.\n\n${xml({ command: "1", next: "[1]" })}\n${xml({ next: "[" })}`;
  expect(readMarkup(text, [RUN], true)).toMatchObject({
    reasoning_content: `not ${xml({})}`,
    content: "Now.",
    tool_calls: [
      { function: { arguments: '{"command":"1","next":[1]}' } },
      { function: { arguments: '{"next":"["}' } },
    ],
  });
});

test("thinking that never closes is no answer", () => {
  expect(readMarkup(xml({}), [RUN], true)).toEqual({ role: "assistant", content: "", reasoning_content: xml({}) });
});

test("any text survives either syntax", () => {
  const texts = fc.array(fc.oneof(fc.string(), fc.constantFrom("\n", "    ", "é"))).map((parts) => parts.join(""));
  const property = fc.property(texts, (command) => {
    const json = `<tool_call>\n${JSON.stringify({ name: "run", arguments: { command } })}\n</tool_call>`;
    const call = { name: "run", arguments: JSON.stringify({ command }) };
    expect(calls(xml({ command }) + json)).toEqual([call, call]);
  });
  fc.assert(property, { seed: 1 });
});

test("a call that is cut off never reads as one with fewer arguments", () => {
  const whole = xml({ command: "ls", next: "[]" });
  for (let end = "<tool_call>".length; end < whole.lastIndexOf(">\n</tool_call>"); end++) {
    expect(() => JSON.parse(calls(whole.slice(0, end))[0].arguments)).toThrow(SyntaxError);
  }
});
