import { expect, test } from "vitest";
import { readResponses } from "../../src/wire/responses.js";
import { bash, calling, event, held, proxied, readUntil, TOOLS, USAGE, user } from "./support.js";

const FUNCTIONS = TOOLS.map((tool) => ({ type: "function", ...tool.function }));
const OTHERS = [
  { type: "namespace", name: "goals", tools: [{ type: "function", name: "get", parameters: { type: "object" } }] },
  { type: "custom", name: "patch", format: { type: "grammar", definition: 'start: "A. B"\n\nend: "C"' } },
  { type: "web_search" },
];

const ask = (client, body, stream) =>
  stream
    ? client.responses.stream({ model: "scripted", ...body }).finalResponse()
    : client.responses.create({ model: "scripted", ...body });

test("a request becomes the chat request that means the same", () => {
  const image = { type: "input_image", image_url: "data:image/png;base64,AAAA" };
  const { request } = readResponses({
    instructions: "Rules",
    input: [
      { role: "developer", content: [{ type: "input_text", text: "More" }] },
      user("Go"),
      { type: "reasoning", summary: [{ type: "summary_text", text: "Thought" }] },
      { type: "message", role: "assistant", content: [{ type: "output_text", text: "Looking" }] },
      { type: "function_call", call_id: "a", namespace: "goals", name: "get", arguments: "{}" },
      { type: "custom_tool_call", call_id: "b", name: "patch", input: "A" },
      { type: "function_call_output", call_id: "a", output: [{ type: "input_text", text: "See" }, image] },
      { type: "custom_tool_call_output", call_id: "b", output: "Patched" },
      { role: "developer", content: "Late" },
    ],
    tools: OTHERS,
    tool_choice: { type: "custom", name: "patch" },
    max_output_tokens: 99,
    temperature: 0,
    reasoning: { effort: "low" },
    text: { format: { type: "json_schema", name: "x", schema: {} } },
    store: false,
  });
  const call = (id, name, args) => ({ id, type: "function", function: { name, arguments: args } });
  const calls = [call("a", "goals__get", "{}"), call("b", "patch", '{"input":"A"}')];
  expect({ ...request, tools: request.tools.map((tool) => tool.function.name) }).toEqual({
    messages: [
      { role: "system", content: "Rules\nMore" },
      user("Go"),
      { role: "assistant", content: "Looking", reasoning_content: "Thought", tool_calls: calls },
      { role: "tool", tool_call_id: "a", content: "See" },
      { role: "tool", tool_call_id: "b", content: "Patched" },
      user([{ type: "image_url", image_url: { url: image.image_url } }]),
      user("Late"),
    ],
    tools: ["goals__get", "patch"],
    tool_choice: { type: "function", function: { name: "patch" } },
    max_tokens: 99,
    temperature: 0,
    reasoning_effort: "low",
    response_format: { type: "json_schema", json_schema: { name: "x", schema: {} } },
  });
});

test.each([true, false])(
  "the official client reads thinking, text and each kind of call (stream: %s)",
  async (stream) => {
    const calls = [
      { name: "goals__get", args: {} },
      { name: "patch", args: { input: "A" } },
    ];
    const { client, server } = await proxied(() => ({ reasoning: "Thought", content: "Hello", calls }), {
      arm: "lean",
    });
    const { output, usage, status } = await ask(client, { input: "Hi", tools: OTHERS }, stream);
    expect(output).toMatchObject([
      { type: "reasoning", summary: [{ text: "Thought" }] },
      { type: "message", content: [{ text: "Hello" }] },
      { type: "function_call", namespace: "goals", name: "get", arguments: "{}" },
      { type: "custom_tool_call", name: "patch", input: "A" },
    ]);
    expect([status, usage.input_tokens, usage.output_tokens]).toEqual([
      "completed",
      server.books.input,
      server.books.output,
    ]);
    expect(server.requests[0].tools[1].function.parameters.properties.input.description).toContain('end: "C"');
  },
);

test.each([true, false])("a graph answers through this API too (stream: %s)", async (stream) => {
  const script = () => calling(bash("build"), [bash("test"), { tool: "done" }]);
  const { client, settle } = await proxied(script, { arm: "chisel", host: "pi" });
  const input = [user("Go")];
  for (const command of ["build", "test"]) {
    const [item] = (await ask(client, { input, tools: FUNCTIONS }, stream)).output;
    expect(JSON.parse(item.arguments)).toEqual({ command });
    input.push(item, { type: "function_call_output", call_id: item.call_id, output: "ok" });
  }
  expect((await ask(client, { input, tools: FUNCTIONS }, stream)).output[0].content[0].text).toBe("Done.");
  expect(await settle()).toMatchObject({ certified_substitutions: 2, totals: { physical_provider_attempts: 1 } });
});

test("text arrives before the reply is whole, a cut reply says so, and thinking keeps its name", async () => {
  const { script, opened } = held();
  const { post } = await proxied(script);
  const rest = await readUntil(await post({ input: "Hi", stream: true }, { path: "responses" }), '"delta":"Early"');
  (await opened).end(event({ reasoning: "Late" }, "length") + USAGE);
  const events = [...(await rest()).matchAll(/^data: (.*)$/gm)].map(([, data]) => JSON.parse(data));
  expect(events.map(({ sequence_number }) => sequence_number)).toEqual([...events.keys()]);
  const { type, response } = events.at(-1);
  expect([type, response.incomplete_details]).toEqual(["response.incomplete", { reason: "max_output_tokens" }]);
  expect(readResponses({ input: response.output }).request.messages).toEqual([
    { role: "assistant", content: "Early", reasoning: "Late" },
  ]);
});
