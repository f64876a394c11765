// A chat endpoint that plays back recorded answers through any host's tools, and counts with a real tokenizer.
//
// It behaves alike under every arm: it writes the answer, runs the check, and ends with one line whether or not the
// check passed, since it has no second answer to try. Where a tool has `then`, it plans the check and the end.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { textOf } from "../dist/actor/content.js";

/** OpenAI's published allowance for the framing of a message, and of the reply. */
const FRAMING = 3;
const FINAL = "I wrote solution.py and ran the check.";

export async function startPlayback(answers) {
  const server = createServer(async (request, response) => {
    const body = await json(request);
    const message = { role: "assistant", content: null, ...decide(body, answers) };
    const schemas = body.tools ? count(JSON.stringify(body.tools)) : 0;
    const input = body.messages.reduce((sum, each) => sum + FRAMING + tokensOf(each), FRAMING + schemas);
    const usage = { prompt_tokens: input, completion_tokens: tokensOf(message) + 1 };
    const choices = [{ index: 0, message, finish_reason: message.tool_calls ? "tool_calls" : "stop" }];
    response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify({ choices, usage }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}/v1`, close };
}

function decide({ messages, tools = [] }, answers) {
  const asked = messages.flatMap(({ role, content }) => (role === "user" ? [textOf(content)] : [])).join("\n");
  const answer = answers.find(({ instruction }) => asked.includes(instruction));
  const functions = tools.map((tool) => tool.function);
  const shell = functions.find(({ name }) => /^(bash|exec_command|run_shell_command)$/.test(name));
  // A repair from a fresh context has no earlier calls, and says in words that the check has run.
  if (!answer || !shell || asked.includes("The check failed")) return { content: FINAL };
  const check = action(shell, "python check.py", "Run the check");
  const latest = messages.findLast(({ tool_calls }) => tool_calls)?.tool_calls[0].function.arguments;
  if (latest?.includes("python check.py")) return { content: FINAL };
  const done = { tool: "done", args: { message: FINAL } };
  const [{ tool, args }, plan] = latest
    ? [check, [done]]
    : [writing(functions, shell, answer.code, asked), [check, done]];
  // biome-ignore lint/suspicious/noThenProperty: `then` is the wire name of a graph
  const text = JSON.stringify(shell.parameters.properties.then ? { ...args, then: plan } : args);
  return {
    tool_calls: [{ id: `call_${messages.length}`, type: "function", function: { name: tool, arguments: text } }],
  };
}

function writing(functions, shell, code, asked) {
  const [, path] = /Solve this task in (\S+),/.exec(asked);
  const write = functions.find(({ name }) => name === "write" || name === "write_file");
  if (write) return action(write, path, `${code}\n`);
  // The delimiter is quoted and no line of the code, so all of the code stays text.
  let end = "EOF";
  while (code.includes(end)) end += "_";
  return action(shell, `cat > solution.py <<'${end}'\n${code}\n${end}`);
}

/** Gives the values to a tool's required arguments, in their order. */
function action({ name, parameters }, ...given) {
  return { tool: name, args: Object.fromEntries(parameters.required.map((key, at) => [key, given[at]])) };
}

function tokensOf({ content, tool_calls = [] }) {
  return count(textOf(content) + tool_calls.map((call) => call.function.name + call.function.arguments).join(""));
}

function count(text) {
  return countTokens(text, { disallowedSpecial: new Set() });
}
