import { describe, expect, test } from "vitest";
import { loadProfile } from "../../src/actor/profile.js";
import { startServer, tokensIn } from "../support/server.js";
import { assistant, counts, HELLO, metered, served, user, withoutUserEndpoint } from "./support.js";

withoutUserEndpoint();

test("a call is in the ledger before the server has it, and the books agree", async () => {
  const seen = [];
  const rig = await served(() => {
    seen.push(rig.events.at(-1).type);
    return "fine";
  });
  await rig.ask();
  await rig.ask(HELLO, { request: 4, purpose: "close" });
  expect(seen).toEqual(["call", "call"]);
  expect(rig.events[2]).toMatchObject({ call: 2, request: 4, purpose: "close" });
  const sum = (key) => rig.replies().reduce((total, { usage }) => total + usage[key], 0);
  expect(rig.server.books).toEqual({ calls: 2, input: sum("input"), output: sum("output") });
});

test("the transcript gives back the body that was sent, and holds each message once", async () => {
  const { ask, events, stored, server } = await served(() => "fine");
  const { message } = await ask();
  await ask({ messages: [...HELLO.messages, message, user("More")] });
  const body = stored.get(events[2].body);
  expect(server.requests[1]).toMatchObject({ ...body, messages: body.messages.map((hash) => stored.get(hash)) });
  expect(JSON.stringify([...stored.values()]).match(/Hello|fine/g)).toEqual(["Hello", "fine"]);
});

test("tools and images are stored once, and a call with an image has no bound and is not judged by its count", async () => {
  const { ask, events, stored } = await served((_, call) => ({ content: "fine", usage: counts(900 - call, 1) }));
  const image = { type: "image_url", image_url: { url: "data:image/png;base64,PIXELS" } };
  const tools = [{ type: "function", function: { name: "click" } }];
  const { message } = await ask({ tools, messages: [user([image])] });
  const again = user([{ type: "text", text: "Again" }, image]);
  expect((await ask({ tools, messages: [user([image]), message, again] })).kind).toBe("answered");
  expect(JSON.stringify([...stored.values()]).match(/PIXELS|click/g)).toEqual(["PIXELS", "click"]);
  expect([events[0].bound, stored.get(stored.get(events[0].body).tools)]).toEqual([null, tools]);
});

test.each([
  ["qwen-vllm", (on) => ({ chat_template_kwargs: { enable_thinking: on }, max_tokens: 32768 })],
  ["qwen-llamacpp", (on) => ({ chat_template_kwargs: { enable_thinking: on }, max_tokens: 32768 })],
  ["qwen-dashscope", (on) => ({ enable_thinking: on, max_completion_tokens: 32768 })],
  ["qwen-ollama", (on) => (on ? {} : { reasoning_effort: "none" })],
])("%s switches thinking its own way, and the ledger has it", async (actor, fields) => {
  const server = await startServer(() => "fine");
  const { ask, events, stored } = await metered(await loadProfile({ actor, baseUrl: server.url }));
  for (const think of [undefined, true, false]) await ask(HELLO, { think });
  const on = { ...fields(true), temperature: 0.6, seed: 7 };
  expect(server.requests).toMatchObject([on, on, { ...fields(false), temperature: 0.7, seed: 7 }]);
  expect(stored.get(events[4].body)).toMatchObject(fields(false));
});

describe("a dropped prompt", () => {
  const words = (count) => "abc ".repeat(count);
  const history = (turns) => ({
    messages: [
      user(words(500)),
      ...Array(turns)
        .fill([assistant(words(200)), user(words(200))])
        .flat(),
    ],
  });
  const counting = (count) => (body) => ({ content: "fine", usage: counts(count(body.messages), 1) });
  const lastThatFit = (messages) => (tokensIn(messages) <= 1500 ? tokensIn(messages) : lastThatFit(messages.slice(1)));
  const kinds = async (script, requests) => {
    const { ask } = await served(script);
    const results = [];
    for (const request of requests) results.push(await ask(request));
    return results.map(({ kind, reason }) => reason?.match(/OLLAMA_CONTEXT_LENGTH/)?.[0] ?? kind);
  };

  test.each([
    ["drops whole messages", lastThatFit],
    ["cuts to its context", (messages) => Math.min(tokensIn(messages), 1400)],
  ])("is caught when the server %s", async (_, count) => {
    const results = await kinds(counting(count), [0, 1, 2, 3].map(history));
    expect(results).toEqual(["answered", "answered", "answered", "OLLAMA_CONTEXT_LENGTH"]);
  });

  test("is caught in the counts that Ollama gave with a context of 1,024", async () => {
    const given = [656, 874, 883];
    const results = await kinds(
      counting(() => given.shift()),
      [0, 1, 2].map(history),
    );
    expect(results).toEqual(["answered", "answered", "OLLAMA_CONTEXT_LENGTH"]);
  });

  const thought = assistant("a", { reasoning_content: words(900) });
  const hideOldThinking = (messages) =>
    tokensIn(messages.at(-1).role === "user" ? messages.map((m) => m.content) : messages);
  const tool = { role: "tool", tool_call_id: "x", content: "ok" };
  test.each([
    [
      "an arm shortens its history",
      tokensIn,
      [history(3), history(1), { messages: [user("b"), ...history(0).messages] }],
    ],
    ["an arm stops sending tools", (messages) => 2000 - messages.length, [{ ...history(0), tools: [] }, history(1)]],
    ["a request is repeated", tokensIn, [history(2), history(3), history(3)]],
    ["the count is a constant", () => 2000, [0, 1, 2].map(history)],
    [
      "a template leaves out old thinking",
      hideOldThinking,
      [{ messages: [user("a"), thought, tool] }, { messages: [user("a"), thought, tool, assistant("b"), user("c")] }],
    ],
  ])("is not claimed when %s", async (_, count, requests) => {
    expect(await kinds(counting(count), requests)).toEqual(requests.map(() => "answered"));
  });
});
