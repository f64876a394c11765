import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { MOST_WAITING } from "../../src/proxy/conversations.js";
import { scratch } from "../support/cli.js";
import { bash, calling, event, held, proxied, readUntil, step, TOOLS, tool, USAGE, user } from "./support.js";

const CHISEL = { arm: "chisel", host: "pi" };
const PLAN = [bash("test"), { tool: "done", args: { message: "All good." } }];
const planner = (_, call) => (call === 1 ? calling(bash("build"), PLAN) : "Asked");

test.each([true, false])("the graph answers the next requests, with certificates (stream: %s)", async (stream) => {
  const { client, server, settle } = await proxied(planner, CHISEL);
  const messages = [user("Build it")];
  const next = () => step(client, messages, "ok", { stream });
  expect([await next(), await next(), await next()]).toEqual([bash("build"), bash("test"), "All good."]);
  const [{ messages: sent, tools }] = server.requests;
  expect(sent).toEqual([user("Build it")]);
  expect(tools.map((each) => Object.keys(each.function.parameters.properties).at(-1))).toEqual(["then", "then"]);
  const { certified_substitutions, totals, events } = await settle();
  expect([certified_substitutions, totals.physical_provider_attempts, server.books.calls]).toEqual([2, 1, 1]);
  expect(events("end")).toMatchObject([{ outcome: "done", score: null }]);
});

test("cot-only sends the same first request, and never uses the graph", async () => {
  const [chisel, control] = [await proxied(planner, CHISEL), await proxied(planner, { ...CHISEL, arm: "cot-only" })];
  await step(chisel.client, [user("Go")]);
  const messages = [user("Go")];
  expect([await step(control.client, messages), await step(control.client, messages)]).toEqual([
    bash("build"),
    "Asked",
  ]);
  expect(JSON.stringify(control.server.requests[0])).toBe(JSON.stringify(chisel.server.requests[0]));
});

test.each([
  ["a failure", "Command exited with code 1", CHISEL, "guard_false"],
  ["a time-out", "Command timed out after 5 seconds", CHISEL, "guard_unknown"],
  ["a host that hmm does not know", "ok", { arm: "chisel" }, "guard_unknown"],
])("after %s the actor is asked", async (_, receipt, options, reason) => {
  const { client, settle } = await proxied(planner, options);
  const messages = [user("Go")];
  await step(client, messages, receipt);
  expect(await step(client, messages)).toBe("Asked");
  expect((await settle()).events("fallback")).toMatchObject([{ reason }]);
});

test("a shipped host is known by its system text", async () => {
  const { client, notes } = await proxied(planner, { arm: "chisel" });
  const messages = [{ role: "system", content: "You work inside pi, a coding agent harness." }, user("Go")];
  await step(client, messages);
  expect([await step(client, messages), notes]).toEqual([bash("test"), ["The host is pi."]]);
});

test("a graph does not survive the user's next message", async () => {
  const { client, server, settle } = await proxied(planner, CHISEL);
  const messages = [user("Go")];
  await step(client, messages);
  await step(client, messages);
  messages.push(user("Stop, I changed my mind"));
  expect(await step(client, messages)).toBe("Asked");
  expect(server.requests[1].messages.at(-1)).toEqual(user("Stop, I changed my mind"));
  const { certified_substitutions, events } = await settle();
  expect([certified_substitutions, events("end").map(({ outcome }) => outcome)]).toEqual([1, ["unfinished", "done"]]);
});

test("conversations with the same words and the same ids from the endpoint share no graph", async () => {
  const { client, settle } = await proxied(
    (_, n) => calling(bash(`build ${n}`), [bash(`test ${n}`)], "call_0"),
    CHISEL,
  );
  const histories = Array.from({ length: 20 }, () => [user("Go")]);
  const firsts = await Promise.all(histories.map((messages) => step(client, messages)));
  const seconds = await Promise.all(histories.toReversed().map((messages) => step(client, messages)));
  expect(seconds.toReversed()).toEqual(firsts.map(({ args }) => bash(args.command.replace("build", "test"))));
  expect((await settle()).events("substitution")).toHaveLength(20);
});

test("a side call and a repeated request are never answered from the graph", async () => {
  const { client, server } = await proxied(planner, CHISEL);
  const messages = [user("Go")];
  await step(client, messages);
  const summary = await client.chat.completions.create({ model: "scripted", messages });
  expect([summary.choices[0].message.content, server.requests[1]]).toEqual(["Asked", { model: "scripted", messages }]);
  expect([await step(client, [...messages]), await step(client, [...messages])]).toEqual([bash("test"), "Asked"]);
});

test("a turn goes on after the endpoint fails once", async () => {
  const replies = [calling(bash("build")), { status: 500 }, "Done"];
  const { client, settle } = await proxied((_, call) => replies[call - 1], CHISEL);
  const messages = [user("Go")];
  await step(client, messages);
  await expect(step(client, messages)).rejects.toMatchObject({ status: 500 });
  await step(client, messages);
  const { events } = await settle();
  expect([events("call").length, events("receipt").length, events("end")]).toMatchObject([3, 1, [{ outcome: "done" }]]);
});

test("text is streamed as it comes, and the graph never is", async () => {
  const { script, opened } = held();
  const { post } = await proxied(script, CHISEL);
  const body = { messages: [user("Go")], tools: TOOLS, stream: true, stream_options: { include_usage: true } };
  const rest = await readUntil(await post(body), "Early");
  const call = { name: "bash", arguments: '{"command":"build","then":[{"tool":"done"}]}' };
  (await opened).end(event({ tool_calls: [{ index: 0, id: "a", function: call }] }, "tool_calls") + USAGE);
  const stream = await rest();
  expect(stream).not.toContain('then\\"');
  expect(stream).toMatch(/Early.*build.*"finish_reason":"tool_calls".*"total_tokens":77.*\[DONE\]/s);
  expect(stream.split("Early")).toHaveLength(2);
});

test("a selector's words are not shown to the client", async () => {
  const siblings = [bash("one"), { ...bash("two"), after: -1 }];
  const { client, settle } = await proxied((_, call) => (call === 1 ? calling(bash("build"), siblings) : "2"), CHISEL);
  const messages = [user("Go")];
  await step(client, messages);
  expect([await step(client, messages), messages.at(-2).content]).toEqual([bash("two"), null]);
  expect((await settle()).events("call").map(({ purpose }) => purpose)).toEqual(["act", "select"]);
});

const call = (id) => ({ id, type: "function", function: { name: "bash", arguments: "{}" } });
const LONG = [
  { role: "system", content: "The user's rules" },
  ...[1, 2, 3].flatMap((n) => [
    user(`Wish ${n}`),
    { role: "assistant", content: `Note ${n}`, reasoning_content: "Thought", tool_calls: [call(`c${n}`)] },
    { role: "tool", tool_call_id: `c${n}`, content: "x".repeat(5000) },
  ]),
];

test("a long conversation keeps every word, unless the arm asks to rewrite it", async () => {
  const kept = await proxied(() => "Ok", CHISEL);
  await step(kept.client, [...LONG]);
  expect(kept.server.requests[0].messages).toEqual(LONG);

  const arm = join(scratch(), "thrifty.yaml");
  writeFileSync(arm, "extends: chisel\ncontext: {in_conversations: true}\n");
  const cut = await proxied(() => "Ok", { ...CHISEL, arm });
  await step(cut.client, [...LONG]);
  const { messages } = cut.server.requests[0];
  const said = (all) => all.filter(({ role }) => role === "user" || role === "system");
  expect(said(messages)).toEqual(said(LONG));
  expect(JSON.stringify(messages).length).toBeLessThan(JSON.stringify(LONG).length / 2);
});

test("a step from the graph gets the field that thinking endpoints demand", async () => {
  const { client, server } = await proxied(() => "Ok", CHISEL);
  await step(client, [
    ...LONG,
    { role: "assistant", tool_calls: [call("g")] },
    { role: "tool", tool_call_id: "g", content: "" },
  ]);
  expect(server.requests[0].messages.at(-2).reasoning_content).toBe("");
});

test("a rare tool is hidden, can still be called, and is shown from then on", async () => {
  const search = { tool: "hmm_other_tool", args: { name: "web_search", args: { queries: "q" } } };
  const { client, server, settle } = await proxied((_, n) => (n === 1 ? calling(search) : "Ok"), {
    ...CHISEL,
    host: "dsh",
  });
  const tools = [...TOOLS, tool("web_search", "queries"), tool("my_own_tool")];
  const messages = [user("Go")];
  expect(await step(client, messages, "found", { tools })).toEqual({ tool: "web_search", args: { queries: "q" } });
  await step(client, messages, "", { tools });
  expect(server.requests.map((body) => body.tools.map((each) => each.function.name).join(" "))).toEqual([
    "write bash my_own_tool hmm_other_tool",
    "write bash web_search my_own_tool",
  ]);
  expect((await settle()).events("decision")).toMatchObject([{ malformed: false }, { malformed: false }]);
});

test("only so many turns wait for a tool, and one that is closed goes on as a new one", async () => {
  const script = ({ messages }) => (messages.length === 1 ? calling(bash("build"), PLAN) : "Asked");
  const { client } = await proxied(script, CHISEL);
  const histories = Array.from({ length: MOST_WAITING + 1 }, () => [user("Go")]);
  for (const messages of histories) await step(client, messages, "ok", { stream: false });
  expect([await step(client, histories[1]), await step(client, histories[0])]).toEqual([bash("test"), "Asked"]);
});
