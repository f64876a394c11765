// biome-ignore-all lint/suspicious/noThenProperty: `then` is the wire name of a graph
import { join } from "node:path";
import OpenAI from "openai";
import { expect, onTestFinished } from "vitest";
import { writeAggregate } from "../../src/evidence/aggregate.js";
import { verify } from "../../src/evidence/verify.js";
import { startProxy } from "../../src/proxy/proxy.js";
import { scratch } from "../support/cli.js";
import { ledgerOf } from "../support/coder.js";
import { startServer } from "../support/server.js";

export function tool(name, ...required) {
  const properties = Object.fromEntries(required.map((key) => [key, { type: "string" }]));
  const parameters = { type: "object", properties, required };
  return { type: "function", function: { name, description: `Does ${name}. At length.`, parameters } };
}

/** pi's tools. */
export const TOOLS = [tool("write", "path", "content"), tool("bash", "command")];
export const user = (content) => ({ role: "user", content });
export const bash = (command) => ({ tool: "bash", args: { command } });
export const calling = ({ tool, args }, then, id) => ({ calls: [{ name: tool, args: { ...args, then }, id }] });

/** A proxy in front of a scripted server. `settle` stops it, audits its directory, and gives the figures. */
export async function proxied(script, options = {}, serverOptions = {}) {
  const server = await startServer(script, serverOptions);
  const dir = options.out ?? join(scratch(), "run");
  const notes = [];
  const settings = { arm: "native", baseUrl: server.url, model: "scripted", out: dir, ...options };
  const proxy = await startProxy(settings, (text) => notes.push(text));
  let closed = null;
  const close = (abort) => {
    closed ??= proxy.close(abort);
    return closed;
  };
  onTestFinished(() => close());
  const post = (body, { path = "chat/completions", headers, ...rest } = {}) =>
    fetch(`${proxy.url}/${path}`, {
      method: "POST",
      headers: { authorization: `Bearer ${proxy.key}`, ...headers },
      body: typeof body === "string" ? body : JSON.stringify({ model: "scripted", ...body }),
      ...rest,
    });
  const settle = async () => {
    await close(new AbortController().signal);
    const figures = (await writeAggregate(dir)).arms[proxy.arm];
    expect((await verify(dir)).faults).toEqual([]);
    const ledger = ledgerOf(dir);
    return { ...figures, events: (type) => ledger.filter((event) => event.type === type) };
  };
  const client = new OpenAI({ baseURL: proxy.url, apiKey: proxy.key, maxRetries: 0 });
  return { ...proxy, server, notes, client, post, settle };
}

/** One step of a host's loop: sends the history, and adds the reply and the receipts of its calls. */
export async function step(client, messages, receipt = "ok", { stream = true, tools = TOOLS } = {}) {
  const body = { model: "scripted", messages, tools };
  const { completions } = client.chat;
  const completion = await (stream ? completions.stream(body).finalChatCompletion() : completions.create(body));
  const { content, tool_calls } = completion.choices[0].message;
  messages.push({ role: "assistant", content, tool_calls });
  for (const { id } of tool_calls ?? []) messages.push({ role: "tool", tool_call_id: id, content: receipt });
  const call = tool_calls?.[0]?.function;
  return call ? { tool: call.name, args: JSON.parse(call.arguments) } : content;
}

export const event = (delta, finish_reason = null) =>
  `data: ${JSON.stringify({ choices: [{ index: 0, delta, finish_reason }] })}\n\n`;
export const USAGE = 'data: {"choices":[],"usage":{"prompt_tokens":70,"completion_tokens":7}}\n\n';

/** A reply whose stream the test writes by itself. `opened` gives the server's response, after its first words. */
export function held() {
  let give = null;
  const opened = new Promise((resolve) => {
    give = resolve;
  });
  const raw = (response) => {
    response.writeHead(200, { "content-type": "text/event-stream" }).write(event({ content: "Early" }));
    give(response);
  };
  return { script: () => ({ raw }), opened };
}

/** Reads a response until `text` has come, and gives the function that reads the rest. */
export async function readUntil(response, text) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let seen = "";
  const more = async () => {
    const { done, value = "" } = await reader.read();
    seen += value;
    return !done;
  };
  while (!seen.includes(text)) if (!(await more())) throw new Error(`no ${text} in ${seen}`);
  return async () => {
    while (await more());
    return seen;
  };
}
