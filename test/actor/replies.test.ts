import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { sendJson } from "../support/server.js";
import { counts, delta, HELLO, RUN, served, streaming, user, withoutUserEndpoint } from "./support.js";

withoutUserEndpoint();

const WITH_TOOLS = { ...HELLO, tools: [RUN] };
const callDelta = (id, piece, index = 0) => delta({ tool_calls: [{ index, id, function: piece }] });

describe("usage", () => {
  test("is asked for, and the last real one is kept", async () => {
    const { ask, replies, server } = await served(() =>
      streaming(
        { ...delta({ content: "a" }), usage: null },
        { ...delta({ content: "b" }, "stop"), usage: counts(100, 1) },
        { choices: [], usage: counts(100, 2) },
        { choices: [], usage: null },
      ),
    );
    expect((await ask()).message.content).toBe("ab");
    expect(server.requests[0]).toMatchObject({ stream: true, stream_options: { include_usage: true } });
    expect(replies()[0].usage).toEqual({ input: 100, output: 2, cached: null, reasoning: null });
  });

  test.each([[null], [counts(0, 0)], [{ total_tokens: 9 }], [counts(-1, 3)]])("%j is unknown", async (usage) => {
    const { ask, replies, events, costs, server } = await served(() => ({ content: "a", usage }), { max_tokens: 50 });
    expect((await ask()).kind).toBe("answered");
    expect(replies()[0].usage).toBeNull();
    const { stream, stream_options, ...body } = server.requests[0];
    expect(events[0].bound).toBe(JSON.stringify(body).length + 50);
    expect(costs).toEqual([events[0].bound]);
  });

  test.each([
    [
      { completion_tokens_details: { reasoning_tokens: 30 }, total_tokens: 150 },
      { output: 50, reasoning: 30 },
    ],
    [
      { completion_tokens_details: { reasoning_tokens: 30 }, total_tokens: 180 },
      { output: 80, reasoning: 30 },
    ],
    [{ prompt_tokens_details: null }, { input: 100, cached: null }],
    [{ prompt_tokens_details: { cached_tokens: 40 } }, { input: 100, cached: 40 }],
    [{ prompt_cache_hit_tokens: 40 }, { input: 100, cached: 40 }],
  ])("100 and 50 with %j is %j", async (details, expected) => {
    const { ask, replies } = await served(() => ({ content: "a", usage: counts(100, 50, details) }));
    await ask();
    expect(replies()[0].usage).toMatchObject(expected);
  });

  test("is read from a server that does not stream", async () => {
    const whole = { choices: [{ message: { content: "a" }, finish_reason: "stop" }], usage: counts(5, 1) };
    const { ask, costs } = await served(() => ({ raw: (response) => sendJson(response, 200, whole) }));
    expect((await ask()).message.content).toBe("a");
    expect(costs).toEqual([6]);
  });
});

describe("thinking", () => {
  test.each(["reasoning", "reasoning_content"])("goes back as %s, the name it came with", async (name) => {
    const { ask, server } = await served(() => streaming(delta({ [name]: "hm" }), delta({ content: "a" }, "stop")));
    await ask({ messages: [user("1"), (await ask()).message, user("2")] });
    expect(server.requests[1].messages[1]).toEqual({ role: "assistant", content: "a", [name]: "hm" });
  });

  test.each([
    ["<think>DONE</think>CHECK", "CHECK"],
    ["DONE\n</think>\n\nCHECK", "CHECK"],
    ["DONE</think>CHECK", "CHECK"],
    ["<think>\nDONE", ""],
    ['```python\nTAG = "</think>"\n```', '```python\nTAG = "</think>"\n```'],
    ["```python\nTAG = '<think>a</think>'\n```", "```python\nTAG = '<think>a</think>'\n```"],
  ])("in the content %j leaves %j", async (content, answer) => {
    const { ask } = await served(() => content);
    expect((await ask()).message.content).toBe(answer);
  });

  test("that is cut off before its only tag is no answer", async () => {
    const { ask } = await served((_, call) => (call === 1 ? "hm\n</think>\na" : { content: "DONE", finish: "length" }));
    await ask();
    expect(await ask()).toMatchObject({ cutOff: true, message: { content: "", reasoning_content: "DONE" } });
  });
});

describe("tool calls", () => {
  test.each([
    "<tool_call>\n<function=run>\n<parameter=command>\nls\n</parameter>\n</function>\n</tool_call>",
    'I will.\n<tool_call>\n{"name": "run", "arguments": {}}\n</tool_call>',
  ])("left in the content stop the run at once, and are paid for: %j", async (content) => {
    const { ask, replies, server, costs } = await served(() => content);
    const reason = expect.stringMatching(/--tool-call-parser.*--dialect text/);
    expect(await ask(WITH_TOOLS)).toEqual({ kind: "halt", wrongSetup: true, reason, fault: "unparsed_tools" });
    expect(replies()).toMatchObject([{ fault: "unparsed_tools" }]);
    expect(costs).toEqual([server.books.input + server.books.output]);
  });

  test("that the model itself garbled do not stop the run", async () => {
    const { ask } = await served(() => '<tool_call>{"name": run</tool_call>');
    expect((await ask(WITH_TOOLS)).kind).toBe("answered");
  });

  test.each([
    ["an object", { a: 1 }, '{"a":1}'],
    ["encoded twice", JSON.stringify('{"a":1}'), '{"a":1}'],
    ["cut off", '{"a":', '{"a":'],
  ])("with arguments %s", async (_, sent, read) => {
    const { ask } = await served(() => streaming(callDelta("x", { name: "run", arguments: sent }), delta({}, "stop")));
    expect((await ask(WITH_TOOLS)).message.tool_calls[0].function).toEqual({ name: "run", arguments: read });
  });

  test("are merged by index however they are cut, and an empty id or name overwrites nothing", async () => {
    let chunks = [];
    const { ask } = await served(() => streaming(...chunks, delta({}, "tool_calls")));
    const pieces = fc.array(fc.tuple(fc.nat(1), fc.string({ unit: "grapheme" })));
    const property = fc.asyncProperty(pieces, async (parts) => {
      const heads = [0, 1].map((index) => callDelta(`id${index}`, { name: "run", arguments: "{" }, index));
      chunks = [...heads, ...parts.map(([index, text]) => callDelta("", { name: "", arguments: text }, index))];
      const joined = (at) => parts.map(([index, text]) => (index === at ? text : "")).join("");
      expect((await ask(WITH_TOOLS)).message.tool_calls).toEqual(
        [0, 1].map((at) => ({
          id: `id${at}`,
          type: "function",
          function: { name: "run", arguments: `{${joined(at)}` },
        })),
      );
    });
    await fc.assert(property, { seed: 1, numRuns: 40 });
  });

  test("get ids of their own when theirs are empty, repeated or already in the history", async () => {
    const calls = ["", "a", "a", "old"].map((id) => ({ id, name: "run", args: {} }));
    const { ask } = await served(() => ({ calls }));
    const { message } = await ask({ messages: [{ role: "tool", tool_call_id: "old", content: "" }] });
    expect(message.tool_calls.map(({ id }) => id)).toEqual(["hmm_1_0", "a", "hmm_1_2", "hmm_1_3"]);
  });

  test.each([
    ["tool_calls", 64, true],
    ["stop", 63, false],
  ])("are kept when the reason is %s, and %i of 64 tokens tell whether it was cut", async (finish, output, cutOff) => {
    const reply = { calls: [{ name: "run", args: {} }], finish, usage: counts(9, output) };
    const { ask } = await served(() => reply, { max_tokens: 64 });
    expect(await ask(WITH_TOOLS)).toMatchObject({ cutOff, message: { tool_calls: [{ function: { name: "run" } }] } });
  });
});

test("an actor passes unknown fields and every chunk through", async () => {
  const chunks = [{ ...delta({ content: "a" }, "stop"), novel: 1 }];
  const { actor, server, controller } = await served(() => streaming(...chunks));
  const seen = [];
  await actor({ ...HELLO, novel: 2 }, { signal: controller.signal, onChunk: (chunk) => seen.push(chunk) });
  expect([seen, server.requests[0].novel]).toEqual([chunks, 2]);
});
