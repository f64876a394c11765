#!/usr/bin/env node
// The time that `hmm proxy` adds to a request of 100 kB, against the same request sent straight to the endpoint.
//
//   node scripts/bench-proxy.js [ROUNDS]
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { cpus, loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { execa } from "execa";
import { request } from "undici";
import { table } from "../dist/report/table.js";

const ROUNDS = Number(process.argv[2] ?? 500);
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

const SHAPES = {
  "42 messages, the last two new": () => ({ messages: [...history, ...step()], tools }),
  "one new message": () => ({ messages: [{ role: "user", content: prose(100_000) }] }),
};

const chunks = [
  ...Array.from({ length: 10 }, () => ({ choices: [{ index: 0, delta: { content: "word " } }] })),
  { choices: [{ index: 0, delta: {}, finish_reason: "stop" }] },
  { choices: [], usage: { prompt_tokens: 25_000, completion_tokens: 10 } },
];
const stream = `${chunks.map((chunk) => `data: ${JSON.stringify(chunk)}\n\n`).join("")}data: [DONE]\n\n`;
const endpoint = createServer((incoming, response) => {
  incoming.resume().on("end", () => response.writeHead(200, { "content-type": "text/event-stream" }).end(stream));
});
await once(endpoint.listen(0, "127.0.0.1"), "listening");
const direct = `http://127.0.0.1:${endpoint.address().port}/v1`;

async function time(url, key, body) {
  const started = performance.now();
  const headers = { authorization: `Bearer ${key}`, "content-type": "application/json" };
  const response = await request(`${url}/chat/completions`, { method: "POST", headers, body });
  if (!(await text(response.body)).endsWith("[DONE]\n\n")) throw new Error(`a reply of ${url} is not whole`);
  return performance.now() - started;
}

/** The time that its main thread has run, which a busy machine distorts far less than the clock. */
const cpuOf = (pid) => Number.parseInt(readFileSync(`/proc/${pid}/schedstat`, "utf8"), 10) / 1e6;
const quantile = (times, share) => times.toSorted((a, b) => a - b)[Math.floor(times.length * share)];
const dir = mkdtempSync(join(tmpdir(), "hmm-bench-"));
const rows = [["arm", "request", "kB", "direct ms", "added, median", "added, p95", "proxy CPU, median"]];
for (const arm of ["native", "chisel"]) {
  const args = [BIN, "proxy", "--arm", arm, "--base-url", direct, "--model", "m", "--host", "pi"];
  const proxy = execa(process.execPath, args, { cwd: dir, env: { XDG_STATE_HOME: dir, OPENAI_API_KEY: undefined } });
  const [, url, key] = /=(\S+)\n.*=(\S+)/.exec(await once(proxy.stdout, "data"));
  for (const [shape, make] of Object.entries(SHAPES)) {
    const bodyOf = () =>
      Buffer.from(JSON.stringify({ model: "m", stream: true, stream_options: { include_usage: true }, ...make() }));
    const [straight, added, spent] = [[], [], []];
    for (let round = 0; round < ROUNDS; round++) {
      const body = bodyOf();
      straight.push(await time(direct, key, body));
      const before = cpuOf(proxy.pid);
      added.push((await time(url, key, body)) - straight.at(-1));
      spent.push(cpuOf(proxy.pid) - before);
    }
    const figures = [quantile(straight, 0.5), quantile(added, 0.5), quantile(added, 0.95), quantile(spent, 0.5)];
    rows.push([arm, shape, (bodyOf().length / 1000).toFixed(0), ...figures.map((ms) => ms.toFixed(2))]);
  }
  proxy.kill("SIGINT");
  await proxy;
}
endpoint.close();
rmSync(dir, { recursive: true });
console.log(table(rows, 2));
console.log(
  `\n${ROUNDS} rounds; ${cpus().length} x ${cpus()[0].model}; load ${loadavg()[0].toFixed(1)}; Node ${process.version}`,
);
