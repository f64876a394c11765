#!/usr/bin/env node
// Times `hmm run` beside Inspect AI, and against the floor that a slow endpoint sets. See docs/speed.md.
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { execa } from "execa";
import { loadBenchmark } from "../dist/bench/load.js";
import { findPython } from "../dist/sandbox/system.js";
import { startEndpoint } from "./bench/endpoint.js";
import { describeMachine, median, peakMemory, printTable, startHmm, timed } from "./bench/measure.js";

const { values: flags } = parseArgs({
  options: {
    peer: { type: "string" },
    bench: { type: "string", default: "mbpp" },
    rounds: { type: "string", default: "3" },
  },
});
const CALLS = 3;
const SLOW = { latency: 0.2, concurrency: 64 };
const fileBeside = (name) => fileURLToPath(new URL(`bench/${name}`, import.meta.url));

const benchmark = await loadBenchmark(flags.bench);
const tasks = benchmark.partition.test.map((id) => benchmark.tasks.find((task) => task.id === id));
// hmm starts slow tasks first, so the peer gets them in that order too.
tasks.sort((a, b) => (b.cpuSeconds ?? 0) - (a.cpuSeconds ?? 0));
const references = new Map(tasks.map(({ instruction, reference }) => [instruction, reference]));
const root = mkdtempSync(join(tmpdir(), "hmm-bench-"));
const tasksFile = join(root, "tasks.json");
const rowOf = ({ id, instruction, reference, setup, publicTests, hiddenTests }) => {
  const [shown, hidden] = [publicTests, hiddenTests].map((tests) => [setup, ...tests].join("\n"));
  return { id, text: instruction, reference, public: shown, hidden };
};
writeFileSync(tasksFile, JSON.stringify(tasks.map(rowOf)));

const hmm = {
  name: "hmm, in bubblewrap",
  start(dir, url, concurrency) {
    const bench = ["--bench", flags.bench, "--arm", "native", "--concurrency", concurrency, "--out", "out"];
    return startHmm(dir, ["run", ...bench, "--base-url", url, "--model", "scripted"]);
  },
  solved: (dir) => JSON.parse(readFileSync(join(dir, "out", "aggregate.json"), "utf8")).arms.native.successes,
};

const inspect = {
  name: "Inspect AI, without isolation",
  start(dir, url, concurrency) {
    writeFileSync(join(dir, "task.py"), readFileSync(fileBeside("inspect_task.py")));
    const given = ["-T", `tasks=${tasksFile}`, "-T", `python=${findPython().path}`, "--display", "none"];
    const limits = ["samples", "connections", "subprocesses"].flatMap((kind) => [`--max-${kind}`, concurrency]);
    const env = { LOCAL_BASE_URL: url, LOCAL_API_KEY: "none", XDG_DATA_HOME: dir };
    const args = ["eval", "task.py", "--model", "openai-api/local/scripted", ...given, ...limits];
    return execa(resolve(flags.peer, "bin", "inspect"), args, { cwd: dir, env });
  },
  async solved(dir) {
    const log = join(dir, "logs", readdirSync(join(dir, "logs"))[0]);
    const { stdout } = await execa(resolve(flags.peer, "bin", "inspect"), ["log", "dump", "--header-only", log]);
    return Math.round(JSON.parse(stdout).results.scores[0].metrics.accuracy.value * tasks.length);
  },
};

/** One run in a new folder. It counts only if it made every call and solved every task. */
async function once(runner, { latency, concurrency }, measure) {
  const dir = mkdtempSync(join(root, "run-"));
  const endpoint = await startEndpoint((text) => references.get(text), latency * 1000);
  const figures = await measure(() => runner.start(dir, endpoint.url, String(concurrency))).finally(endpoint.close);
  const [solved, { calls }] = [await runner.solved(dir), endpoint.books];
  if (solved === tasks.length && calls === CALLS * tasks.length) return figures;
  throw new Error(`${runner.name} solved ${solved} of ${tasks.length} tasks in ${calls} calls`);
}

/** The run that measures memory also warms each runner's caches. Then they take turns, so that a change of load meets both. */
async function race(runners, load) {
  const entries = [];
  for (const runner of runners) {
    entries.push({ runner, memory: await once(runner, load, (start) => peakMemory(start())), runs: [] });
  }
  for (let round = 0; round < flags.rounds; round++) {
    for (const { runner, runs } of entries) runs.push(await once(runner, load, timed));
  }
  return entries.map(({ runner, memory, runs }) => {
    const [clock, cpu] = ["seconds", "cpu"].map((field) => runs.map((run) => run[field]));
    const time = `${median(clock).toFixed(2)} s (${Math.min(...clock).toFixed(2)} to ${Math.max(...clock).toFixed(2)})`;
    const figures = [time, `${median(cpu).toFixed(1)} s`, `${memory.toFixed(0)} MB`];
    return { seconds: median(clock), row: [`${load.latency * 1000} ms`, load.concurrency, runner.name, ...figures] };
  });
}

/** No runner can beat the waves of calls, the slowest episode, or the solutions' work spread over every core. */
async function floorOf({ latency, concurrency }) {
  const { stdout } = await execa(findPython().path, [fileBeside("own_time.py"), tasksFile]);
  const own = JSON.parse(stdout);
  return {
    "waves of calls": Math.ceil(tasks.length / concurrency) * CALLS * latency,
    "slowest episode": CALLS * latency + Math.max(...own),
    "solutions on all cores": own.reduce((sum, seconds) => sum + seconds) / availableParallelism(),
  };
}

try {
  console.log(`${tasks.length} tasks of ${benchmark.name}; a scripted endpoint; ${describeMachine()}`);
  const quick = await race(flags.peer ? [hmm, inspect] : [hmm], { latency: 0, concurrency: 16 });
  const [slow] = await race([hmm], SLOW);
  const head = ["Scripted endpoint", "At a time", "Runner", "Time (range)", "CPU", "Peak memory"];
  printTable([head, ...[...quick, slow].map(({ row }) => row)]);
  const [ours, peer] = quick;
  if (peer) console.log(`At 0 ms, hmm is ${(peer.seconds / ours.seconds).toFixed(2)} times as fast.`);
  const bounds = await floorOf(SLOW);
  const floor = Math.max(...Object.values(bounds));
  const parts = Object.entries(bounds).map(([name, seconds]) => `${name} ${seconds.toFixed(2)} s`);
  const above = ((slow.seconds / floor - 1) * 100).toFixed(0);
  console.log(`At 200 ms, it is ${above}% above the floor of ${floor.toFixed(2)} s (${parts.join(", ")}).`);
} finally {
  rmSync(root, { recursive: true });
}
