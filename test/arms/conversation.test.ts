// biome-ignore-all lint/suspicious/noThenProperty: `then` is the wire name of a graph
import { expect, test } from "vitest";
import { callOf } from "../../src/actor/dialects/calls.js";
import { loadArm } from "../../src/arms/load.js";
import { fingerprint } from "../../src/config/hash.js";

const tool = (name, properties) => ({ type: "function", function: { name, strict: true, parameters: { properties } } });
const REQUEST = {
  temperature: 1,
  tools: [tool("shell", { command: {} }), tool("branch", { then: { type: "string" } })],
  messages: [
    {
      role: "user",
      content: [
        { type: "text", text: "Look." },
        { type: "input_audio", input_audio: { data: "AA" } },
      ],
    },
    { role: "developer", content: "Be brief." },
    {
      role: "assistant",
      content: "First this.",
      reasoning: "Hm.",
      tool_calls: [callOf("a", { tool: "shell", args: {} })],
    },
    { role: "tool", tool_call_id: "a", content: [{ type: "text", text: "x".repeat(5000) }] },
  ],
};

/** What the actor is sent for REQUEST, and what the host gets, under a host that declares no check. */
async function pass(name, openEnded, message = { role: "assistant", content: "Hello." }) {
  let sent = null;
  const meter = async (request) => {
    sent = request;
    return { kind: "answered", call: 1, message, cutOff: false };
  };
  const adapter = { effectOf: () => ({ kind: "other" }), check: null, answerFile: "" };
  const journal = { record() {}, store: fingerprint };
  const arm = (await loadArm(name)).open({ meter, journal, adapter, actor: { dialect: "tools" }, openEnded });
  const step = await arm.next(REQUEST);
  return { sent, step };
}

test("in a conversation native changes nothing, and chisel no message", async () => {
  expect((await pass("native", true)).sent).toEqual(REQUEST);
  expect((await pass("chisel", true)).sent.messages).toEqual(REQUEST.messages);
});

test("in a task chisel caps an output that comes in parts, and keeps a part that it does not know", async () => {
  const { messages } = (await pass("chisel", false)).sent;
  expect(messages.at(-1).content[0].text).toContain("characters cut");
  expect(messages).toContainEqual(REQUEST.messages[0]);
});

test("a tool that gains `then` is no longer strict, and one that has its own keeps it", async () => {
  const call = callOf("b", { tool: "branch", args: { then: "left" } });
  const { sent, step } = await pass("chisel", true, { role: "assistant", content: null, tool_calls: [call] });
  expect(sent.tools[0].function).not.toHaveProperty("strict");
  expect([sent.tools[1], step.message.tool_calls]).toEqual([REQUEST.tools[1], [call]]);
});
