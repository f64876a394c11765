#!/usr/bin/env node
// What the protocol of each host costs under each arm. The actor is scripted, so these are no model's results.
//
//   HMM_SAMPLES_DIR=DIR node scripts/measure-hosts.js [--out DIR] [--limit N] [--concurrency N] [HOST...]
//
// DIR holds qwen2.5-coder_7b_results.jsonl. The same command again resumes.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { loadBenchmark } from "../dist/bench/load.js";
import { writeAggregate } from "../dist/evidence/aggregate.js";
import { verify } from "../dist/evidence/verify.js";
import { run } from "../dist/run/run.js";
import { table } from "../dist/terminal/table.js";
import { startPlayback } from "./measure-hosts-endpoint.js";

const ARMS = ["native", "cot-only", "chisel"];
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    out: { type: "string", default: "runs/hosts" },
    limit: { type: "string" },
    concurrency: { type: "string", default: "2" },
  },
});
if (!process.env.HMM_SAMPLES_DIR) throw new Error("Set HMM_SAMPLES_DIR: see docs/hosts.md.");

const lines = readFileSync(join(process.env.HMM_SAMPLES_DIR, "qwen2.5-coder_7b_results.jsonl"), "utf8");
const samples = lines
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));
const { tasks, partition } = await loadBenchmark("humaneval");
const answers = tasks
  .filter(({ id }) => !partition.test.includes(id))
  .map(({ id, instruction }) => ({ instruction, code: samples.find(({ task_id }) => task_id === id).completion }));
const endpoint = await startPlayback(answers);
const actor = join(values.out, "playback.yaml");
mkdirSync(values.out, { recursive: true });
writeFileSync(actor, "model: playback\nscripted: true\n");

const rows = [["host", "arm", "tasks", "solved", "calls", "substitutions", "tokens a task", "below native"]];
for (const host of positionals.length > 0 ? positionals : ["pi", "codex", "dsh", "qwen-code"]) {
  const aggregates = [];
  for (const split of ["train", "validation"]) {
    const out = join(values.out, `${host}-${split}`);
    const [limit, concurrency] = [values.limit && Number(values.limit), Number(values.concurrency)];
    const options = { bench: "humaneval", arms: ARMS, base_url: endpoint.url, actor, host, split, out };
    const { halt } = await run({ ...options, limit, concurrency });
    if (halt) throw new Error(`${out}: ${halt.reason}`);
    aggregates.push(await writeAggregate(out));
    if (!(await verify(out)).passed) throw new Error(`${out} fails its audit`);
    console.error(`${out} is settled`);
  }
  const sum = (arm, figure) => aggregates.reduce((total, { arms }) => total + figure(arms[arm]), 0);
  const tokens = (arm) => sum(arm, ({ totals }) => totals.total_tokens);
  for (const arm of ARMS) {
    const settled = sum(arm, (figures) => figures.settled);
    const cells = [
      settled,
      sum(arm, ({ successes }) => successes),
      sum(arm, ({ totals }) => totals.physical_provider_attempts),
      sum(arm, ({ certified_substitutions }) => certified_substitutions),
      Math.round(tokens(arm) / settled),
      `${(100 * (1 - tokens(arm) / tokens("native"))).toFixed(1)}%`,
    ];
    rows.push([host, arm, ...cells.map(String)]);
  }
}
await endpoint.close();
console.log(`The cost of the protocol, with a scripted actor (o200k tokens):\n\n${table(rows, 2)}`);
