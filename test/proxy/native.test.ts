import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { bash, calling, event, held, proxied, readUntil, step, TOOLS, USAGE, user } from "./support.js";

const HI = { messages: [user("Hi")] };

test.each([
  ["with tools", { tools: TOOLS }],
  ["without tools", {}],
])("a request %s gains nothing but the ask for usage", async (_, tools) => {
  const { post, server } = await proxied(() => "Hello");
  const messages = [
    { role: "developer", content: [{ type: "text", text: "Be brief.", cache_control: { type: "ephemeral" } }] },
    user([{ type: "image_url", image_url: { url: "data:image/png;base64,AAAA" } }]),
    { role: "assistant", content: "Hm", reasoning_content: "Because" },
    { role: "assistant", tool_calls: [{ id: "a", type: "function", function: { name: "bash", arguments: "{ }" } }] },
    { role: "tool", tool_call_id: "a", content: "x".repeat(9000) },
  ];
  const body = { model: "another", messages, ...tools, top_k: 3, vendor: { flag: null } };
  await (await post(body)).text();
  await (await post({ ...body, stream: true, stream_options: { other: 1 } })).text();
  expect(server.requests).toEqual([body, { ...body, stream: true, stream_options: { other: 1, include_usage: true } }]);
});

test.each(["", ',"stream":true', ',"stream":true,"stream_options":{"include_usage":true}'])(
  "a number too large for JavaScript, and the client's headers, reach the endpoint (%s)",
  async (fields) => {
    const seen = [];
    const endpoint = createServer(async (request, response) => {
      seen.push(await text(request), request.headers);
      response.writeHead(200, { "content-type": "text/event-stream" }).end(event({ content: "a" }, "stop"));
    });
    await once(endpoint.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void endpoint.close().closeAllConnections());
    const { post } = await proxied(null, { baseUrl: `http://127.0.0.1:${endpoint.address().port}` });
    const start = `{"model":"m", "seed":9223372036854775807,"messages":[{"role":"user","content":"é"}]${fields}`;
    await (await post(`${start}}\n`, { headers: { "x-session-id": "s1" } })).text();
    expect(seen[0]).toContain(start);
    expect(JSON.parse(seen[0]).stream_options).toEqual(fields ? { include_usage: true } : undefined);
    expect(seen[1]["x-session-id"]).toBe("s1");
  },
);

test.each([true, false])("chunks pass as they arrive, and usage only if asked for (%s)", async (include_usage) => {
  const { script, opened } = held();
  const { post, settle } = await proxied(script);
  const rest = await readUntil(
    await post({ ...HI, tools: TOOLS, stream: true, stream_options: { include_usage } }),
    "Early",
  );
  const odd = `: ping\n\n${event({ content: [{ type: "thinking" }], vendor: 1 })}${event({}, "stop")}`;
  (await opened).end(`${odd}${USAGE}data: [DONE]\n\n`);
  expect(await rest()).toBe(`${event({ content: "Early" })}${odd}${include_usage ? USAGE : ""}data: [DONE]\n\n`);
  expect((await settle()).totals).toMatchObject({ total_tokens: 77, physical_provider_attempts: 1 });
});

test("a turn is one episode, with the endpoint's own ids, and a side call is another", async () => {
  const script = ({ messages }) => (messages.length === 1 ? calling(bash("ls"), undefined, "theirs") : "Done");
  const { client, server, settle } = await proxied(script, { host: "pi" });
  const messages = [user("Look")];
  await step(client, messages, "Command exited with code 2");
  await client.chat.completions.create({ model: "scripted", messages: [user("A title"), user("please")] });
  expect(await step(client, messages, "", { stream: false })).toBe("Done");
  expect(messages[1].tool_calls[0].id).toBe("theirs");
  const { totals, successes, events } = await settle();
  expect(events("call").map(({ task, purpose }) => `${task} ${purpose}`)).toEqual([
    "turn/1 act",
    "side/2 side",
    "turn/1 act",
  ]);
  expect(events("receipt")).toMatchObject([{ tool: "bash", exit: 2 }]);
  expect(totals).toMatchObject({ input_tokens: server.books.input, output_tokens: server.books.output });
  expect(successes).toBeNull();
});

test.each(["native", "chisel"])("%s holds 200 streams at once, and loses no row", async (arm) => {
  const waiting = [];
  const script = () =>
    new Promise((resolve) => {
      waiting.push(() => resolve(calling(bash("ls"), undefined, "same")));
      if (waiting.length === 200) for (const answer of waiting) answer();
    });
  const { client, server, settle } = await proxied(script, { arm, host: "pi" });
  await Promise.all(Array.from({ length: 200 }, (_, n) => step(client, [user(`Task ${n % 50}`)])));
  const { totals, unknown_requests, events } = await settle();
  expect(totals).toMatchObject({
    physical_provider_attempts: 200,
    total_tokens: server.books.input + server.books.output,
  });
  expect([unknown_requests, events("reply").length, events("end").length]).toEqual([0, 200, 200]);
});

test("a second start goes on in the same directory", async () => {
  const first = await proxied(() => "One");
  await (await first.post(HI)).text();
  await first.settle();
  const second = await proxied(() => "Two", { out: first.dir });
  await (await second.post(HI)).text();
  expect((await second.settle()).events("end").map(({ task }) => task)).toEqual(["side/1", "side/2"]);
});
