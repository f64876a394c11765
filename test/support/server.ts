import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

/**
 * A scripted Chat Completions server on loopback, closed when the test ends. `script(body, call)` may be async, gets
 * the call's number from 1, and gives one of:
 *
 *   "text"
 *   { content?, calls?: [{ name, args, id? }], reasoning?, finish?, usage? }   usage: null sends none
 *   { status, error?, headers? }                                               an HTTP error
 *   { raw(response, request) }                                                 writes the response itself
 *
 * `books` is the server's own account: every request, and the tokens of those that it answered. `routes` maps further
 * paths to functions that give their JSON.
 */
export async function startServer(script, { models = ["scripted"], key = null, port = 0, routes = {} } = {}) {
  const books = { calls: 0, input: 0, output: 0 };
  const requests = [];
  const server = createServer(async (request, response) => {
    const path = request.url.split("?")[0];
    const given = request.headers.authorization;
    if (key && given !== `Bearer ${key}`) return sendError(response, { status: 401, error: `Wrong key: ${given}` });
    if (routes[path]) return sendJson(response, 200, await routes[path](request));
    if (path === "/v1/models") return sendJson(response, 200, { data: models.map((id) => ({ id })) });
    if (path !== "/v1/chat/completions") return sendError(response, { status: 404, error: "Not Found" });
    const body = await json(request).catch(() => null);
    if (!body) return response.destroy();
    requests.push(body);
    const reply = await script(body, ++books.calls);
    if (reply.raw) return reply.raw(response, request);
    if (reply.status) return sendError(response, reply);
    const completion = complete(body, typeof reply === "string" ? { content: reply } : reply);
    books.input += completion.usage?.prompt_tokens ?? 0;
    books.output += completion.usage?.completion_tokens ?? 0;
    if (body.stream) sendEvents(response, chunksOf(completion, body.stream_options?.include_usage));
    else sendJson(response, 200, completion);
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  const close = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  onTestFinished(close);
  return { url: `http://127.0.0.1:${server.address().port}/v1`, books, requests, close };
}

/** The server's tokenizer: four characters to a token. */
export function tokensIn(value) {
  return Math.ceil((typeof value === "string" ? value : JSON.stringify(value)).length / 4);
}

export function sendJson(response, status, body, headers = {}) {
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
}

export function sendEvents(response, chunks) {
  response.writeHead(200, { "content-type": "text/event-stream" });
  response.end(`${chunks.map((chunk) => `data: ${JSON.stringify(chunk)}\n\n`).join("")}data: [DONE]\n\n`);
}

/** As llama-server streams: it offers to keep the connection, and then serves nothing more on it. */
export function likeLlamaServer() {
  const used = new WeakSet();
  return (body) => ({
    raw(response, { socket }) {
      if (used.has(socket)) return socket.destroy();
      used.add(socket);
      sendEvents(response.setHeader("server", "llama.cpp"), chunksOf(complete(body, { content: "fine" }), true));
    },
  });
}

function sendError(response, { status, error = "scripted failure", headers }) {
  sendJson(response, status, { error: typeof error === "string" ? { message: error } : error }, headers);
}

function complete(body, { content = null, calls = [], reasoning, finish, usage }) {
  const stops = [body.stop ?? []].flat().map((stop) => content?.indexOf(stop) ?? -1);
  const text = content?.slice(0, Math.min(...stops.filter((at) => at >= 0))) ?? null;
  const toolCalls = calls.map(({ name, args, id }, index) => ({
    id: id ?? `call_${body.messages.length}_${index}`,
    type: "function",
    function: { name, arguments: typeof args === "string" ? args : JSON.stringify(args) },
  }));
  const input = tokensIn([body.messages, body.tools ?? []]);
  const written = toolCalls.map((call) => call.function.name + call.function.arguments);
  const output = tokensIn([reasoning, text, ...written].join("")) + 1;
  const message = { role: "assistant", content: text, reasoning_content: reasoning };
  if (toolCalls.length > 0) message.tool_calls = toolCalls;
  return {
    object: "chat.completion",
    model: body.model,
    choices: [{ index: 0, message, finish_reason: finish ?? (toolCalls.length > 0 ? "tool_calls" : "stop") }],
    usage:
      usage === undefined ? { prompt_tokens: input, completion_tokens: output, total_tokens: input + output } : usage,
  };
}

function chunksOf({ model, choices: [{ message, finish_reason }], usage }, includeUsage) {
  const chunk = (choices, usage = null) => ({ object: "chat.completion.chunk", model, choices, usage });
  const halves = (text) => (text ? [text.slice(0, text.length >> 1), text.slice(text.length >> 1)] : []);
  const deltas = [
    { role: "assistant" },
    ...halves(message.reasoning_content).map((part) => ({ reasoning_content: part })),
    ...halves(message.content).map((part) => ({ content: part })),
    ...(message.tool_calls ?? []).flatMap(({ id, type, function: { name, arguments: args } }, index) => [
      { tool_calls: [{ index, id, type, function: { name, arguments: "" } }] },
      ...halves(args).map((part) => ({ tool_calls: [{ index, function: { arguments: part } }] })),
    ]),
  ];
  return [
    ...deltas.map((delta) => chunk([{ index: 0, delta, finish_reason: null }])),
    chunk([{ index: 0, delta: {}, finish_reason }]),
    ...(includeUsage && usage ? [chunk([], usage)] : []),
  ];
}
