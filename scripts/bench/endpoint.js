// A scripted Chat Completions endpoint on loopback. It writes a task's reference, runs the check, and stops.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

const CHECK = { command: "python check.py" };

/** `answerFor` gives the solution for a task's text, or `{ words }` to say instead. `books.calls` counts the requests. */
export async function startEndpoint(answerFor, latencyMs = 0) {
  const books = { calls: 0 };
  const server = createServer(async (request, response) => {
    if (request.method === "GET") return response.end('{"data":[{"id":"scripted"}]}');
    const [body] = await Promise.all([json(request), latencyMs && sleep(latencyMs)]);
    books.calls++;
    send(response, body, decide(body, answerFor));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${server.address().port}/v1`, books, close };
}

function decide({ messages, tools }, answerFor) {
  const latest = messages.findLast(({ tool_calls }) => tool_calls)?.tool_calls[0].function.name;
  if (!tools || latest === "run") return { role: "assistant", content: "Done." };
  if (latest) return calling("run", CHECK);
  const content = answerFor(messages.findLast(({ role }) => role === "user").content);
  if (content.words) return { role: "assistant", content: content.words };
  const then = tools[0].function.parameters.properties.then && [{ tool: "run", args: CHECK }, { tool: "done" }];
  return calling("write_file", { path: "solution.py", content, then });
}

function calling(name, args) {
  const call = { index: 0, id: name, type: "function", function: { name, arguments: JSON.stringify(args) } };
  return { role: "assistant", content: null, tool_calls: [call] };
}

function send(response, { model, messages, stream }, message) {
  const [prompt_tokens, completion_tokens] = [messages, message].map((part) => JSON.stringify(part).length >> 2);
  const usage = { prompt_tokens, completion_tokens, total_tokens: prompt_tokens + completion_tokens };
  const choice = { index: 0, finish_reason: message.tool_calls ? "tool_calls" : "stop" };
  const head = { id: "scripted", created: 0, model };
  response.writeHead(200, { "content-type": stream ? "text/event-stream" : "application/json" });
  if (!stream) return response.end(JSON.stringify({ ...head, choices: [{ ...choice, message }], usage }));
  const chunks = [{ choices: [{ ...choice, delta: message }] }, { choices: [], usage }];
  response.end(
    `${chunks.map((chunk) => `data: ${JSON.stringify({ ...head, ...chunk })}\n\n`).join("")}data: [DONE]\n\n`,
  );
}
