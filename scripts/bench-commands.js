#!/usr/bin/env node
// Times every command, the proxy and the library on generated tasks, and on ten times as many. See docs/speed.md.
// Usage: scripts/bench-commands.js [--tasks N] [ROW...]    A row that reads a run needs the row "run" too.
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import pLimit from "p-limit";
import { startRedis } from "../test/support/redis.js";
import { startEndpoint } from "./bench/endpoint.js";
import { describeMachine, median, printTable, startHmm, startNode, timed } from "./bench/measure.js";

const options = { tasks: { type: "string", default: "25" } };
const { values: flags, positionals: chosen } = parseArgs({ options, allowPositionals: true });
const SIZES = [Number(flags.tasks), 10 * flags.tasks];
const LIBRARY = new URL("../dist/index.js", import.meta.url).href;

const promptOf = (n) => `Write multiples(limit), which lists the multiples of ${n} below the limit.`;
const referenceOf = (n) => `def multiples(limit):\n    return list(range(0, limit, ${n}))\n`;

function answerFor(text) {
  if (text.startsWith("You are the Planner")) return { words: "TODO R1: write it\nKEEP all\nACCEPT the check passes" };
  if (text.startsWith("You are QA")) return { words: "FAIL R1 minor: not tried" };
  return referenceOf(/multiples of (\d+)/.exec(text)?.[1]);
}

function writeInputs(dir, size) {
  const numbers = Array.from({ length: size }, (_, index) => index + 2);
  const write = (name, rows) => writeFileSync(join(dir, name), rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
  const taskOf = (n) => ({
    id: `t${n}`,
    prompt: promptOf(n),
    public_tests: `assert multiples(${n + 1}) == [0, ${n}]`,
    hidden_tests: ["assert multiples(0) == []", `assert len(multiples(${50 * n})) == 50`],
    reference: referenceOf(n),
  });
  write("tasks.jsonl", numbers.map(taskOf));
  write(
    "samples.jsonl",
    numbers.map((n) => ({ task_id: `t${n}`, solution: referenceOf(n) })),
  );
}

const endpoint = await startEndpoint(answerFor);
const BENCH = ["--bench", "tasks.jsonl"];
const ACTOR = ["--base-url", endpoint.url, "--model", "scripted"];
const WORK = [...BENCH, ...ACTOR, "--concurrency", "16"];
const RUN = ["run", ...WORK, "--split", "all"];

/** Exits 1 and 3 are verdicts for the commands that judge, and faults for all others. */
async function hmm(dir, ...args) {
  const result = await startHmm(dir, args, { reject: false });
  const judged = ["gates", "compare"].includes(args[0]) && [1, 3].includes(result.exitCode) && result.stdout;
  if (result.failed && !judged) throw new Error(result.message);
}

function library(dir, call) {
  const program = `import * as hmm from "${LIBRARY}"; if ((await hmm.${call}).halt) process.exit(1);`;
  return startNode(dir, ["--input-type=module", "-e", program]);
}

async function throughQueue(dir) {
  const redis = await startRedis();
  const worker = startHmm(dir, ["worker", "--queue", redis.url, ...WORK]);
  try {
    await hmm(dir, ...RUN, "--queue", redis.url, "--out", "queued");
  } finally {
    worker.kill("SIGINT");
    await worker.finally(redis.stop);
  }
}

/** Each task is one conversation of ten growing requests. */
async function throughProxy(dir, size) {
  const proxy = startHmm(dir, ["proxy", "--arm", "chisel", ...ACTOR]);
  const [, url, key] = /=(\S+)\n.*=(\S+)/.exec(await once(proxy.stdout, "data"));
  const headers = { authorization: `Bearer ${key}`, "content-type": "application/json" };
  const converse = async (n) => {
    const messages = [];
    for (let turn = 0; turn < 10; turn++) {
      messages.push({ role: "user", content: `${turn}: ${promptOf(n)}` });
      const body = JSON.stringify({ model: "scripted", messages });
      const reply = await (await fetch(`${url}/chat/completions`, { method: "POST", headers, body })).json();
      messages.push(reply.choices[0].message);
    }
  };
  const talking = pLimit(16).map(Array(size).keys(), converse);
  await talking.finally(() => proxy.kill("SIGINT"));
  await proxy;
}

const inLibrary = { bench: "tasks.jsonl", base_url: endpoint.url, split: "all", concurrency: 16, out: "library" };
const reportAs = (format) => (dir) => hmm(dir, "report", "run", "--format", format, "--out", `report-${format}`);
const ROWS = {
  partition: (dir) => hmm(dir, "partition", ...BENCH),
  doctor: (dir) => hmm(dir, "doctor", ...BENCH, ...ACTOR),
  "run --dry-run": (dir) => hmm(dir, ...RUN, "--dry-run"),
  run: (dir) => hmm(dir, ...RUN, "--out", "run"),
  "run, resumed when finished": (dir) => hmm(dir, ...RUN, "--out", "run"),
  "run --queue, worker": throughQueue,
  aggregate: (dir) => hmm(dir, "aggregate", "run"),
  gates: (dir) => hmm(dir, "gates", "run"),
  compare: (dir) => hmm(dir, "compare", "run:native", "run:chisel"),
  verify: (dir) => hmm(dir, "verify", "run"),
  ...Object.fromEntries(["html", "md", "csv", "atif"].map((format) => [`report, ${format}`, reportAs(format)])),
  score: (dir) => hmm(dir, "score", ...BENCH, "samples.jsonl"),
  proxy: throughProxy,
  improve: (dir) => hmm(dir, "improve", ...WORK),
  loop: (dir, size) => hmm(dir, "loop", ...WORK, "--loops", "1", "--limit", String(Math.ceil(size / 12.5))),
  "library, run": (dir) => library(dir, `run(${JSON.stringify(inLibrary)})`),
  "library, aggregate": (dir) => library(dir, 'aggregate("run")'),
  "library, gates": (dir) => library(dir, 'gates("run")'),
};

const dirs = SIZES.map(() => mkdtempSync(join(tmpdir(), "hmm-bench-")));
try {
  console.log(`A scripted endpoint; ${describeMachine()}`);
  const helps = [];
  while (helps.length < 11) helps.push((await timed(() => hmm(dirs[0], "--help"))).seconds);
  console.log(`hmm --help: ${(1000 * median(helps)).toFixed(0)} ms, the median of ${helps.length}`);
  for (const [index, size] of SIZES.entries()) writeInputs(dirs[index], size);
  const rows = [["Command", ...SIZES.map((size) => `${size} tasks`), "Growth", `CPU for ${SIZES[1]}`]];
  for (const [name, work] of Object.entries(ROWS)) {
    if (chosen.length > 0 && !chosen.includes(name)) continue;
    const small = await timed(() => work(dirs[0], SIZES[0]));
    const large = await timed(() => work(dirs[1], SIZES[1]));
    const times = [small, large].map(({ seconds }) => `${seconds.toFixed(2)} s`);
    rows.push([name, ...times, `${(large.seconds / small.seconds).toFixed(1)}x`, `${large.cpu.toFixed(1)} s`]);
    console.error(`timed: ${name}`);
  }
  printTable(rows);
} finally {
  endpoint.close();
  for (const dir of dirs) rmSync(dir, { recursive: true });
}
