import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import fc from "fast-check";
import { afterEach, describe, expect, test, vi } from "vitest";
import { BODY_LIMIT } from "../../src/wire/server.js";
import { scratch } from "../support/cli.js";
import { likeLlamaServer } from "../support/server.js";
import { event, held, proxied, readUntil, TOOLS, USAGE, user } from "./support.js";

const CHAT = { messages: [user("Hi")], tools: TOOLS, stream: true };
const RESPONSES = { input: "Hi", stream: true };
const SECRET = "sk-real-secret-0123456789";

afterEach(() => vi.unstubAllEnvs());

test("only the proxy's own key is let in, and only the real one goes on", async () => {
  vi.stubEnv("OPENAI_API_KEY", SECRET);
  const { post, url, client, server, settle } = await proxied(() => "Hello", {}, { key: SECRET });
  for (const authorization of ["", "Bearer ", "Bearer wrong", `Bearer ${SECRET}`]) {
    const response = await post(CHAT, { headers: { authorization } });
    expect([response.status, (await response.json()).error.code]).toEqual([401, "invalid_api_key"]);
  }
  expect((await fetch(`${url}/models`)).status).toBe(401);
  expect((await client.models.list()).data).toMatchObject([{ id: "scripted" }]);
  expect(await (await post(CHAT)).text()).toContain("[DONE]");
  expect([server.books.calls, (await settle()).events("call").length]).toEqual([1, 1]);
});

test.each([
  ["a body", () => ({ status: 401, error: `Wrong key: ${SECRET}` })],
  [
    "a stream",
    () => ({
      raw: (out) =>
        out.writeHead(200, { "content-type": "text/event-stream" }).end(`data: {"error":{"message":"${SECRET}"}}\n\n`),
    }),
  ],
])("the real key, echoed in %s, reaches neither the client nor the directory", async (_, script) => {
  vi.stubEnv("OPENAI_API_KEY", SECRET);
  const { post, dir, settle } = await proxied(script);
  const answers = [await (await post(CHAT)).text(), await (await post(RESPONSES, { path: "responses" })).text()];
  await settle();
  for (const answer of answers) expect(answer).toContain("[key]");
  const files = readdirSync(dir, { recursive: true }).filter((file) => /\.jsonl?$/.test(file));
  expect([...answers, ...files.map((file) => readFileSync(join(dir, file), "utf8"))].join()).not.toContain(SECRET);
});

test("a malformed or oversized body gets an API error, and costs nothing", async () => {
  const { post, server, settle } = await proxied(() => "Hello");
  const refusal = async (...request) => {
    const response = await post(...request);
    return [response.status, (await response.json()).error.message];
  };
  expect(await refusal('{"messages": [')).toEqual([400, expect.stringContaining("not JSON")]);
  expect(await refusal("[]")).toEqual([400, expect.stringContaining("the body")]);
  expect(await refusal({ messages: [null] })).toEqual([400, expect.stringContaining("messages.0")]);
  expect(await refusal({ input: [{ type: "odd" }] }, { path: "responses" })).toEqual([
    400,
    expect.stringContaining("input.0"),
  ]);
  expect(await refusal({ input: "Hi", previous_response_id: "r" }, { path: "responses" })).toEqual([
    400,
    expect.stringContaining("whole history"),
  ]);
  expect(await refusal({}, { path: "embeddings" })).toEqual([404, expect.stringContaining("/v1/responses")]);
  expect(await refusal(" ".repeat(BODY_LIMIT + 1))).toEqual([413, expect.stringContaining("32 MiB")]);
  const body = Readable.from(Array(33).fill(Buffer.alloc(2 ** 20, " ")));
  expect(await refusal("", { body, duplex: "half" })).toEqual([413, expect.stringContaining("32 MiB")]);
  expect((await post(CHAT)).status).toBe(200);
  expect([server.books.calls, (await settle()).events("start").length]).toEqual([1, 1]);
});

test("no shape of message or tool makes the proxy itself fail", async () => {
  const { post, settle } = await proxied(() => "Hello", { arm: "chisel", host: "codex" });
  const value = fc.jsonValue({ maxDepth: 2 });
  const role = fc.constantFrom("system", "user", "assistant", "tool", "function");
  const content = fc.oneof(fc.string(), value);
  const message = fc.record({ role, content, tool_calls: value, tool_call_id: content }, { requiredKeys: ["role"] });
  const odd = fc.record({
    name: fc.string(),
    parameters: fc.record({ properties: value, required: value }, { requiredKeys: [] }),
  });
  const tools = fc.oneof(
    fc.constant(TOOLS),
    value,
    odd.map((given) => [{ type: "function", function: given }]),
  );
  const body = fc.record({ messages: fc.array(message, { maxLength: 3 }), tools });
  const property = fc.asyncProperty(body, async (given) => {
    const response = await post(given);
    expect([200, 400], await response.text()).toContain(response.status);
  });
  await fc.assert(property, { seed: 6, numRuns: 150 });
  await settle();
});

describe.each([
  ["native", "chat/completions", CHAT],
  ["chisel", "chat/completions", CHAT],
  ["native", "responses", RESPONSES],
])("%s at %s", (arm, path, body) => {
  test.each([
    [429, "rate_limited", 0],
    [400, "rejected", 0],
    [503, "server_error", 1],
  ])("the endpoint's %i reaches the client, with no retry", async (status, fault, unknown) => {
    const script = () => ({ status, error: "Not now", headers: { "retry-after": "7" } });
    const { post, server, settle } = await proxied(script, { arm });
    const response = await post(body, { path });
    expect([response.status, response.headers.get("retry-after")]).toEqual([status, "7"]);
    expect(await response.json()).toEqual({ error: { message: "Not now" } });
    const { events, unknown_requests } = await settle();
    expect([server.books.calls, unknown_requests, events("reply")]).toMatchObject([1, unknown, [{ fault }]]);
  });

  test("an endpoint that is down is a 502, and a call of no tokens", async () => {
    const { post, server, settle } = await proxied(null, { arm });
    await server.close();
    const response = await post(body, { path });
    expect([response.status, (await response.json()).error.message]).toEqual([
      502,
      expect.stringContaining("no connection"),
    ]);
    expect((await settle()).events("reply")).toMatchObject([{ fault: "unreachable", usage: { input: 0 } }]);
  });

  test.each(["destroy", "end"])("an endpoint that stops in mid-reply (%s) is an error in the stream", async (how) => {
    const { script, opened } = held();
    const { post, settle } = await proxied(script, { arm });
    const rest = await readUntil(await post(body, { path }), "Early");
    (await opened)[how]();
    const last = JSON.parse((await rest()).split("data: ").at(-1));
    expect((last.response ?? last).error.code).toBe("upstream_server_error");
    const { events, unknown_requests } = await settle();
    expect([unknown_requests, events("reply"), events("end")]).toMatchObject([
      1,
      [{ usage: null }],
      [{ outcome: "unfinished" }],
    ]);
  });

  test("a client that hangs up ends the endpoint's work, at an unknown cost", async () => {
    const { script, opened } = held();
    const { post, settle } = await proxied(script, { arm });
    const leave = new AbortController();
    await readUntil(await post(body, { path, signal: leave.signal }), "Early");
    const closed = once(await opened, "close");
    leave.abort();
    await closed;
    expect((await settle()).events("reply")).toMatchObject([{ fault: "interrupted", usage: null }]);
  });
});

test("a client that leaves at the finish reason does not lose the usage", async () => {
  const { script, opened } = held();
  const { post, settle } = await proxied(script);
  const leave = new AbortController();
  const response = await post(CHAT, { signal: leave.signal });
  (await opened).write(event({}, "stop"));
  await readUntil(response, '"stop"');
  leave.abort();
  setTimeout(async () => (await opened).end(USAGE), 100);
  expect((await settle()).totals.total_tokens).toBe(77);
});

test("a context overflow reaches the client, so that it can shorten its history", async () => {
  const { post, settle } = await proxied(() => ({ status: 400, error: "maximum context length is 4096" }), {
    arm: "chisel",
  });
  expect(await (await post(CHAT)).text()).toContain("maximum context length");
  expect((await settle()).events("end")).toMatchObject([{ outcome: "overflow" }]);
});

test("half a chunk is not passed on", async () => {
  const { script, opened } = held();
  const rest = await readUntil(await (await proxied(script)).post(CHAT), "Early");
  (await opened).end('data: {"choi');
  const events = [...(await rest()).matchAll(/^data: (.*)$/gm)].map(([, data]) => JSON.parse(data));
  expect(events).toMatchObject([{ choices: [{}] }, { error: { code: "upstream_server_error" } }]);
});

test("an error stays JSON when a starred key is blanked out of it", async () => {
  const { post } = await proxied(() => ({ status: 401, error: "Wrong key:\nsk-ab***yz" }));
  expect((await (await post(CHAT)).json()).error.message).toBe("Wrong key:\n[key]");
});

test("an endpoint that never answers is a 504, at an unknown cost", async () => {
  const actor = join(scratch(), "hasty.yaml");
  writeFileSync(actor, "call_timeout_s: 0.3\n");
  const { post, settle } = await proxied(() => ({ raw() {} }), { actor });
  expect((await post(CHAT)).status).toBe(504);
  expect((await settle()).events("reply")).toMatchObject([{ fault: "timeout", usage: null }]);
});

test("no request is lost on a connection that llama-server is about to close", async () => {
  const { post } = await proxied(likeLlamaServer());
  for (const word of ["one", "two", "three"]) {
    const response = await post({ messages: [user(word)], stream: true });
    expect([response.status, await response.text()]).toEqual([200, expect.stringContaining("[DONE]")]);
  }
});
