import fc from "fast-check";
import { expect, test } from "vitest";
import { readLines, writeLine } from "../../../src/actor/dialects/lines.js";
import { toolsFor } from "../../../src/bench/miniwob/tools.js";

const [BY_ID, BY_POINT] = [toolsFor("text"), toolsFor("screenshot")];
const read = (text, tools = BY_ID, cutOff = false) =>
  readLines(text, tools, cutOff).map((action) => writeLine(action, tools));

test.each([
  ["CLICK 3", "CLICK [3]"],
  ["1. `click(3)`", "CLICK [3]"],
  ["- **CLICK [3]**", "CLICK [3]"],
  ['CLICK 3 "Submit"', "CLICK [3]"],
  ["TYPE 2 two words", 'TYPE [2] "two words"'],
  ["type(2, 'it')", 'TYPE [2] "it"'],
  ['TYPE 2 "say "hi""', 'TYPE [2] "say \\"hi\\""'],
  ["TYPE 2 17", 'TYPE [2] "17"'],
  ["KEY Control+a\r", 'KEY "Control+a"'],
  ["Stop.", "STOP"],
])("%s is read as %s", (line, action) => expect(read(line)).toEqual([action]));

test.each([
  "Click 3 of the boxes",
  "Key idea: press it",
  "Wait for the page",
  "CLICK 120 300",
  "CLICK",
  "TYPE 2",
  "I will CLICK 3",
])("%s is no action", (line) => expect(read(line)).toEqual([]));

test("a screenshot's actions take coordinates, and a line that was cut off is not run", () => {
  expect(read("DRAG (1, 2) (3, 4)\nCLICK 120 30", BY_POINT, true)).toEqual(["DRAG 1 2 3 4"]);
});

test("nothing after a garbled action is run", () => {
  expect(read("CLICK 1\nTYPE 05/20/2010\nCLICK 2")).toEqual(["CLICK [1]"]);
});

test("any text that is written is read back", () => {
  const survives = (id, text) => {
    const action = { tool: "type", args: { id, text } };
    expect(readLines(writeLine(action, BY_ID), BY_ID, false)).toEqual([action]);
  };
  fc.assert(fc.property(fc.nat(), fc.string({ unit: "binary" }), survives), { seed: 1 });
});
