#!/usr/bin/env node
// What the queue adds to an episode: one run on this machine, and the same through Redis and one worker. Build first.
// Usage: node scripts/bench-queue.js [TASKS] [ROUNDS]
// The endpoint is scripted and answers at once, and episodes run one at a time, so all that is timed is hmm's own work.
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { table } from "../dist/terminal/table.js";
import { startRedis } from "../test/support/redis.js";
import { startEndpoint } from "./bench/endpoint.js";
import { describeMachine, median, startHmm } from "./bench/measure.js";

const [tasks = 60, rounds = 3] = process.argv.slice(2).map(Number);
const SOLUTION = "def add(a, b):\n    return a + b\n";

const dir = mkdtempSync(join(tmpdir(), "hmm-bench-"));
const [redis, endpoint] = await Promise.all([startRedis(), startEndpoint(() => SOLUTION)]);
const setup = ["--bench", "tasks.json", "--base-url", endpoint.url, "--concurrency", "1"];
writeFileSync(join(dir, "tasks.json"), JSON.stringify(Array.from({ length: tasks }, taskOf)));
const worker = startHmm(dir, ["worker", "--queue", redis.url, ...setup], { reject: false });
try {
  const [local, queued] = [[], []];
  for (let round = 0; round < rounds; round++) {
    local.push(await measure(`local-${round}`, []));
    queued.push(await measure(`queued-${round}`, ["--queue", redis.url]));
  }
  const [here, there] = [local, queued].map(median);
  const rows = [
    ["on one machine", here],
    ["through the queue", there],
    ["added", there - here],
  ];
  console.log(`${describeMachine()}; 3 x ${tasks} episodes, median of ${rounds}`);
  console.log(table([["", "ms an episode"], ...rows.map(([name, ms]) => [name, ms.toFixed(1)])]));
} finally {
  worker.kill();
  await worker;
  await redis.stop();
  endpoint.close();
  rmSync(dir, { recursive: true });
}

/** The mean time from one episode's start to the next one's, by the ledger, which leaves start-up out. */
async function measure(out, flags) {
  await startHmm(dir, ["run", "--split", "all", "--model", "scripted", "--out", out, ...setup, ...flags]);
  const ledger = join(dir, out, "ledger");
  const lines = readdirSync(ledger).flatMap((file) => readFileSync(join(ledger, file), "utf8").trim().split("\n"));
  const starts = lines
    .map((line) => JSON.parse(line))
    .flatMap(({ type, at }) => (type === "start" ? [Date.parse(at)] : []));
  return (Math.max(...starts) - Math.min(...starts)) / (starts.length - 1);
}

function taskOf(_, n) {
  const tests = [`assert add(${n}, 1) == ${n + 1}`];
  return {
    id: `add-${n}`,
    prompt: `Write add(a, b). Task ${n}.`,
    public_tests: tests,
    hidden_tests: tests,
    reference: SOLUTION,
  };
}
