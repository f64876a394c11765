import { setTimeout as sleep } from "node:timers/promises";
import { Agent, getGlobalDispatcher, setGlobalDispatcher } from "undici";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { loadProfile } from "../../src/actor/profile.js";
import { likeLlamaServer, sendJson, startServer } from "../support/server.js";
import { counts, delta, metered, served, streaming, withoutUserEndpoint } from "./support.js";

withoutUserEndpoint();

const FREE = { input: 0, output: 0 };
const once = (fault) => (_, call) => (call === 1 ? fault : "fine");
const halt = (wrongSetup, reason) =>
  expect.objectContaining({ kind: "halt", wrongSetup, reason: expect.stringMatching(reason) });

test.each([
  "This model's maximum context length is 16384 tokens. However, you requested 17000 tokens",
  "The decoder prompt (length 9000) is longer than the maximum model length of 8192",
  "request (9000 tokens) exceeds the available context size (8192 tokens), try increasing it",
  "Your input exceeds the context window of this model",
  "The input (9000 tokens) is longer than the model's context length (8192 tokens)",
  "<400> InternalError.Algo.InvalidParameter: Range of input length should be [1, 129024]",
  "prompt is too long: 210000 tokens > 200000 maximum",
  "Context length exceeded",
  "too many tokens in the prompt",
  { message: "No.", code: "context_length_exceeded" },
])("an overflow is one request, and an outcome: %j", async (error) => {
  const { ask, replies } = await served(() => ({ status: 400, error }));
  expect(await ask()).toEqual({ kind: "overflow" });
  expect(replies()).toMatchObject([{ fault: "overflow", usage: FREE }]);
});

test("an overflow is read from a body without the `error` wrapper, as older vLLM sends", async () => {
  const body = { object: "error", message: "This model's maximum context length is 16384 tokens", code: 400 };
  const { ask } = await served(() => ({ raw: (response) => sendJson(response, 400, body) }));
  expect(await ask()).toEqual({ kind: "overflow" });
});

test("the cap is not blamed for an overflow once the server has answered under it", async () => {
  const full = { status: 400, error: "This model's maximum context length is 4096 tokens" };
  const { ask } = await served((_, call) => (call === 1 ? "fine" : full));
  await ask();
  expect(await ask()).toEqual({ kind: "overflow" });
});

describe("429", () => {
  test.each([
    ["seconds", () => "1"],
    ["a date", () => new Date(Date.now() + 2000).toUTCString()],
  ])("is waited out when Retry-After is %s", async (_, when) => {
    const times = [];
    const { ask, replies } = await served(
      (_, call) => {
        times.push(Date.now());
        return call === 1 ? { status: 429, headers: { "retry-after": when() } } : "fine";
      },
      { retries: 0 },
    );
    expect(await ask()).toMatchObject({ kind: "answered", call: 2 });
    expect(times[1] - times[0]).toBeGreaterThan(950);
    expect(replies()[0]).toMatchObject({ fault: "rate_limited", usage: FREE });
  });

  test("with three hours stops the run at once", async () => {
    const { ask, server } = await served(() => ({ status: 429, headers: { "retry-after": "10800" } }));
    expect(await ask()).toEqual(halt(false, /wait of 10800 s/));
    expect(server.books.calls).toBe(1);
  });

  test("that speaks of tokens is no overflow", async () => {
    const { ask } = await served(once({ status: 429, error: "too many tokens in the prompt this minute" }));
    expect((await ask()).kind).toBe("answered");
  });
});

test("a server that always answers 500 sees exactly the calls of the ledger", async () => {
  const { ask, events, replies, server } = await served(() => ({ status: 500 }), { retries: 2 });
  expect(await ask()).toEqual(halt(false, /answered 500/));
  expect(events.map(({ type, call }) => type + call).join()).toBe("call1,reply1,call2,reply2,call3,reply3");
  expect(replies().map(({ usage }) => usage)).toEqual([null, null, null]);
  expect(server.books.calls).toBe(3);
});

test.each([
  "Failed to parse tool call arguments as JSON: parse error at line 1",
  'error parsing tool call: raw=\'{"a": "prompt is too long\'',
])("a 500 for the model's own output is an empty reply of unknown cost: %s", async (error) => {
  const { ask, replies } = await served(() => ({ status: 500, error }));
  expect(await ask()).toMatchObject({ kind: "answered", message: { content: "" } });
  expect(replies()).toMatchObject([{ usage: null }]);
});

describe("a slow server", () => {
  const stalling = {
    raw: (response) => response.writeHead(200, { "content-type": "text/event-stream" }).write(":\n\n"),
  };

  test("is not held to the limit of Node's own fetch, here cut from 300 s to 1 ms", async () => {
    const before = getGlobalDispatcher();
    setGlobalDispatcher(new Agent({ headersTimeout: 1 }));
    onTestFinished(() => setGlobalDispatcher(before));
    const { ask } = await served(() => sleep(2000, "fine"), { retries: 0 });
    expect((await ask()).kind).toBe("answered");
  });

  test.each([
    ["headers", { raw() {} }],
    ["body", stalling],
  ])("is held to ours for its %s", async (_, reply) => {
    const { ask, replies } = await served(() => reply, { call_timeout_s: 0.2, retries: 0 });
    expect(await ask()).toEqual(halt(false, /call_timeout_s/));
    expect(replies()).toMatchObject([{ fault: "timeout", usage: null }]);
  });

  test("can be interrupted, and the call stays in the books", async () => {
    const { ask, replies, controller, server } = await served(() => stalling);
    const asking = ask();
    await vi.waitUntil(() => server.books.calls === 1, { timeout: 30_000 });
    controller.abort();
    expect([await asking, await ask()]).toEqual([halt(false, /interrupted/), halt(false, /interrupted/)]);
    expect(replies()).toMatchObject([{ fault: "interrupted", usage: null }]);
  });
});

describe("a 200 that is no reply is a failed call", () => {
  const inBody = (error) => ({ raw: (response) => sendJson(response, 200, { error }) });
  const cut = (response) => {
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.write(`data: ${JSON.stringify(delta({ content: "a" }))}\n\n`, () => response.destroy());
  };
  test.each([
    ["error 429 in the body", inBody({ code: 429, message: "slow down" }), "rate_limited", FREE],
    ["error 502 in the body", inBody({ code: 502, message: "upstream" }), "server_error", null],
    ["error 401 in the body", inBody({ code: 401, message: "who?" }), "rejected", FREE],
    ["an overflow in the stream", streaming({ error: { code: 400, message: "prompt is too long" } }), "overflow", FREE],
    ["error 429 after text", streaming(delta({ content: "a" }), { error: { code: 429 } }), "rate_limited", null],
    ["a stream without an end", streaming({ ...delta({ content: "a" }), usage: counts(9, 1) }), "server_error", null],
    ["a cut connection", { raw: cut }, "server_error", null],
    ["no response", { raw: (response) => response.destroy() }, "server_error", null],
    ["a chunk of another shape", streaming({ choices: 3 }), "server_error", null],
    [
      "half a body",
      { raw: (response) => response.setHeader("content-type", "application/json").end('{"cho') },
      "server_error",
      null,
    ],
    [
      "a web page",
      { raw: (response) => response.setHeader("content-type", "text/html").end("<html>") },
      "rejected",
      FREE,
    ],
  ])("%s", async (_, reply, fault, usage) => {
    const { ask, replies } = await served(() => reply, { retry_budget_s: 0 });
    expect((await ask()).kind).not.toBe("answered");
    expect(replies()).toMatchObject([{ fault, usage }]);
  });
});

describe("a wrong set-up is one line, after one call", () => {
  test.each([
    [404, "The model `x` does not exist.", /--model/],
    [404, "Not Found", /ends in \/v1/],
    [400, '"auto" tool choice requires --enable-auto-tool-choice', /--dialect text/],
    [400, "registry.ollama.ai/library/x does not support tools", /--dialect text/],
    [400, "x is not a multimodal model", /--observe text/],
    [400, "At most 0 image(s) may be provided in one prompt.", /--observe text/],
    [400, "Multimodal data provided, but model does not support multimodal requests.", /--observe text/],
    [400, "Model does not support images", /--observe text/],
    [400, "Invalid content type. image_url is only supported by certain models.", /--observe text/],
    [400, "messages[1]: unknown variant `image_url`, expected `text`", /--observe text/],
    [404, "No endpoints found that support image input", /--observe text/],
    [400, "This model's maximum context length is 4096 tokens", /max_tokens well below 4096/],
    [400, "Use 'max_completion_tokens' instead.", /max_tokens_field/],
    [400, "two\nlines \u001b[31m", /^[ -~]+$/],
    [429, { message: "No.", code: "insufficient_quota" }, /credit/],
    [307, "", /redirects/],
  ])("%i %j", async (status, error, reason) => {
    const { ask, replies, server } = await served(() => ({
      status,
      error,
      headers: { location: "/v1/chat/completions" },
    }));
    expect(await ask()).toEqual(halt(true, reason));
    expect([replies(), server.books.calls]).toMatchObject([[{ fault: "rejected", usage: FREE }], 1]);
  });

  test.each([
    "image input is not supported - hint: if this is unexpected, you may need to provide the mmproj",
    'Failed to parse messages: Unsupported content part type: "image_url"',
    "this model is missing data required for image input",
  ])("a 500 for an image is not retried: %s", async (error) => {
    const { ask, replies } = await served(() => ({ status: 500, error }));
    expect(await ask()).toEqual(halt(true, /--observe text/));
    expect(replies()).toMatchObject([{ fault: "rejected", usage: null }]);
  });

  test("a wrong key, which the server echoes and hmm does not", async () => {
    vi.stubEnv("OPENAI_API_KEY", "sk-wrong-secret");
    const { ask, events, stored } = await served(() => "fine", {}, { key: "right" });
    const result = await ask();
    expect(result).toEqual(halt(true, /check OPENAI_API_KEY/));
    expect(JSON.stringify([result, events, [...stored.values()]])).not.toContain("secret");
  });

  test("no server, which is an outage once it has answered", async () => {
    const { ask, server, profile, replies } = await served(() => "fine", { retries: 1 });
    await ask();
    await server.close();
    expect(await ask()).toEqual(halt(false, /no connection/));
    expect(replies()).toHaveLength(3);
    const fresh = await metered(profile);
    expect(await fresh.ask()).toEqual(halt(true, /no connection.*--base-url/));
    expect(fresh.replies()).toMatchObject([{ fault: "unreachable", usage: FREE }]);
  });

  test("https to a plain server", async () => {
    const { url } = await startServer(() => "fine");
    const { ask } = await metered(await loadProfile({ baseUrl: url.replace("http", "https"), model: "m" }));
    expect(await ask()).toEqual(halt(true, /no connection/));
  });
});

test.each(["", "/", "/v1", "/v1/", "/v1/chat/completions", "/v1?version=1 "])(
  "an address may end in %j",
  async (end) => {
    vi.stubEnv("OPENAI_API_KEY", "right\n");
    const { url } = await startServer(() => "fine", { key: "right" });
    const { ask } = await metered(await loadProfile({ baseUrl: url.replace("/v1", end) }));
    expect((await ask()).message.content).toBe("fine");
  },
);

test("no call is lost on a connection that llama-server is about to close", async () => {
  const { ask, replies } = await served(likeLlamaServer());
  for (const _ of [1, 2, 3]) await ask().then(() => sleep(5));
  expect(replies().map(({ fault }) => fault)).toEqual([null, null, null]);
});
