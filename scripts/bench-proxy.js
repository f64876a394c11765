#!/usr/bin/env node
// The time that `hmm proxy` adds to a request of 100 kB, against the same request sent straight to the endpoint.
//
//   node scripts/bench-proxy.js [--rounds N] [--portkey FILE]
//
// FILE is build/start-server.js of the npm package @portkey-ai/gateway, which is then timed in the same way.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { cpus, loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { execa } from "execa";
import { request } from "undici";
import { table } from "../dist/terminal/table.js";

const { values } = parseArgs({ options: { rounds: { type: "string", default: "1000" }, portkey: { type: "string" } } });
const ROUNDS = Number(values.rounds);
const BIN = fileURLToPath(new URL("../bin/hmm.js", import.meta.url));

const prose = (bytes) => `${randomUUID()} ${'if (line === "end") return total + 1;\n'.repeat(bytes / 41)}`;
const parameters = { type: "object", properties: { command: { type: "string" } }, required: ["command"] };
const tools = ["bash", "read", "edit", "write"].map((name) => ({
  type: "function",
  function: { name, description: prose(500), parameters },
}));
const step = (id = randomUUID()) => [
  {
    role: "assistant",
    content: null,
    tool_calls: [{ id, type: "function", function: { name: "bash", arguments: "{}" } }],
  },
  { role: "tool", tool_call_id: id, content: prose(4400) },
];
const history = [
  { role: "system", content: prose(5000) },
  { role: "user", content: prose(500) },
];
for (let steps = 0; steps < 19; steps++) history.push(...step());

const STREAM = { stream: true, stream_options: { include_usage: true } };
const session = () => ({ messages: [...history, ...step()], tools });
const essay = () => ({ messages: [{ role: "user", content: prose(100_000) }] });
const SHAPES = {
  "42 messages, two new": session,
  "one new message": essay,
  "42 messages, two new, streamed": () => ({ ...session(), ...STREAM }),
  "one new message, streamed": () => ({ ...essay(), ...STREAM }),
};

const usage = { prompt_tokens: 25_000, completion_tokens: 10 };
const message = { role: "assistant", content: "word ".repeat(10) };
const whole = JSON.stringify({ choices: [{ index: 0, message, finish_reason: "stop" }], usage });
const chunks = [
  ...Array.from({ length: 10 }, () => ({ choices: [{ index: 0, delta: { content: "word " } }] })),
  { choices: [{ index: 0, delta: {}, finish_reason: "stop" }] },
  { choices: [], usage },
];
const stream = `${chunks.map((chunk) => `data: ${JSON.stringify(chunk)}\n\n`).join("")}data: [DONE]\n\n`;
// Set from outside, so that the endpoint spends no time on reading a request.
let streamed = false;
const endpoint = createServer((incoming, response) => {
  const headers = { "content-type": streamed ? "text/event-stream" : "application/json" };
  incoming.resume().on("end", () => response.writeHead(200, headers).end(streamed ? stream : whole));
});
await once(endpoint.listen(0, "127.0.0.1"), "listening");
const bodyOf = (fields) => Buffer.from(JSON.stringify({ model: "m", ...fields }));

const direct = `http://127.0.0.1:${endpoint.address().port}/v1`;

async function time({ url, headers }, body) {
  const started = performance.now();
  const sent = { method: "POST", headers: { "content-type": "application/json", ...headers }, body };
  const reply = await text((await request(`${url}/chat/completions`, sent)).body);
  if (!reply.includes("prompt_tokens")) throw new Error(`${url} answered ${reply.slice(0, 200)}`);
  return performance.now() - started;
}

async function startHmm(arm) {
  const args = [BIN, "proxy", "--arm", arm, "--base-url", direct, "--model", "m", "--host", "pi"];
  const child = execa(process.execPath, args, { cwd: dir, env: { XDG_STATE_HOME: dir, OPENAI_API_KEY: undefined } });
  const [, url, key] = /=(\S+)\n.*=(\S+)/.exec(await once(child.stdout, "data"));
  return { child, url, headers: { authorization: `Bearer ${key}` } };
}

async function startPortkey() {
  const child = execa(process.execPath, [values.portkey, "--port=18787", "--headless"], { reject: false });
  const url = "http://127.0.0.1:18787/v1";
  while (child.exitCode === null && !(await fetch(url).catch(() => null))) await sleep(200);
  const headers = { authorization: "Bearer none", "x-portkey-provider": "openai", "x-portkey-custom-host": direct };
  return { child, url, headers };
}

const PROXIES = {
  "hmm, native": () => startHmm("native"),
  "hmm, chisel": () => startHmm("chisel"),
  ...(values.portkey && { Portkey: startPortkey }),
};

/** The time that its main thread has run, which a busy machine distorts less than the clock. */
const cpuOf = ({ pid }) => Number.parseInt(readFileSync(`/proc/${pid}/schedstat`, "utf8"), 10) / 1e6;
const quantile = (times, share) => times.toSorted((a, b) => a - b)[Math.floor(times.length * share)];

const dir = mkdtempSync(join(tmpdir(), "hmm-bench-"));
const rows = [["proxy", "request", "kB", "direct ms", "added, median", "added, p95", "CPU, median"]];
for (const [name, start] of Object.entries(PROXIES)) {
  const proxy = await start();
  for (const [shape, make] of Object.entries(SHAPES)) {
    streamed = make().stream === true;
    // Portkey 1.15.2 answers every streamed request with an error on Node 20.
    if (streamed && name === "Portkey") continue;
    const [straight, added, spent] = [[], [], []];
    for (let round = 0; round < ROUNDS; round++) {
      const body = bodyOf(make());
      straight.push(await time({ url: direct }, body));
      const before = cpuOf(proxy.child);
      added.push((await time(proxy, body)) - straight.at(-1));
      spent.push(cpuOf(proxy.child) - before);
    }
    const figures = [quantile(straight, 0.5), quantile(added, 0.5), quantile(added, 0.95), quantile(spent, 0.5)];
    rows.push([name, shape, (bodyOf(make()).length / 1000).toFixed(0), ...figures.map((ms) => ms.toFixed(2))]);
  }
  proxy.child.kill("SIGINT");
  await proxy.child;
}
endpoint.close();
rmSync(dir, { recursive: true });
console.log(table(rows, 2));
console.log(
  `\n${ROUNDS} rounds; ${cpus().length} x ${cpus()[0].model}; load ${loadavg()[0].toFixed(1)}; Node ${process.version}`,
);
