#!/usr/bin/env node
// Times hmm's scorer beside openai/human-eval and EvalPlus, and compares their verdicts. See docs/scoring.md.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism, loadavg, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { execa } from "execa";
import { DATASETS, findDataset } from "../dist/bench/data.js";
import { loadBenchmark } from "../dist/bench/load.js";
import { packaged } from "../dist/config/paths.js";

const USAGE = `Usage: scripts/bench-score.js [--peers VENV] [--samples FILE]... [correct|mixed|plus]...
  --peers    a virtual environment with human-eval and evalplus==0.3.1; without it only hmm is timed
  --samples  a model's HumanEval completions, for "mixed"
Offline, EvalPlus needs HUMANEVAL_OVERRIDE_PATH to name HumanEvalPlus.jsonl.gz.`;

/** Constructed bodies that never return. Only the first is of the kind that the scorer ends early. */
const LOOPS = [
  "    i = 0\n    while i < 10:\n        total = i\n",
  "    i = 0\n    while i >= 0:\n        i += 1\n",
  "    n, seen = 27, set()\n    while n != 0:\n        n = n // 2 if n % 2 == 0 else 3 * n + 1\n        seen.add(n)\n",
  "    a, b = 0, 1\n    while b > 0:\n        a, b = b, a + b\n",
];

const options = { peers: { type: "string" }, samples: { type: "string", multiple: true }, help: { type: "boolean" } };
const { values: flags, positionals } = parseArgs({ options, allowPositionals: true });
const dir = mkdtempSync(join(tmpdir(), "hmm-bench-"));
const peer = (name) => resolve(flags.peers, "bin", name);
const parseLines = (file) => readFileSync(file, "utf8").trim().split("\n").map(JSON.parse);

async function timed(work) {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

/** A comment makes each sample differ from all others, so that no scorer could reuse a verdict. */
function writeSamples(rows, field) {
  const file = join(dir, "samples.jsonl");
  const line = (row, index) => JSON.stringify({ task_id: row.task_id, [field]: `${row[field]}\n# ${index}\n` });
  writeFileSync(file, `${rows.map(line).join("\n")}\n`);
  return file;
}

async function hmm(bench, file) {
  const out = join(dir, "hmm.jsonl");
  const seconds = await timed(() =>
    execa("node", [packaged("bin", "hmm.js"), "score", "--bench", bench, file, "--out", out]),
  );
  const rows = parseLines(out);
  return {
    seconds,
    passed: rows.map((row) => row.passed),
    timedOut: rows.filter((r) => r.result === "timed out").length,
  };
}

async function humanEval(file) {
  const code =
    "import sys; from human_eval.evaluation import evaluate_functional_correctness as e; e(sys.argv[1], [1], problem_file=sys.argv[2])";
  const seconds = await timed(() => execa(peer("python"), ["-c", code, file, findDataset(DATASETS.humaneval)]));
  return { name: "human-eval", seconds, passed: parseLines(`${file}_results.jsonl`).map((row) => row.passed) };
}

/** Given every core, where its default is half of them. */
async function evalPlus(file) {
  const results = file.replace(".jsonl", "_eval_results.json");
  rmSync(results, { force: true });
  const args = ["humaneval", "--samples", file, "--parallel", String(availableParallelism())];
  const seconds = await timed(() => execa(peer("evalplus.evaluate"), args));
  const verdicts = JSON.parse(readFileSync(results, "utf8")).eval;
  const passed = parseLines(file).map(({ task_id }) => verdicts[task_id][0].plus_status === "pass");
  return { name: "EvalPlus", seconds, passed };
}

async function race(title, bench, file, rival) {
  const ours = await hmm(bench, file);
  const counts = `${ours.passed.length} samples, ${ours.passed.filter(Boolean).length} pass, ${ours.timedOut} time out`;
  console.log(`${title} (${counts}): hmm ${ours.seconds.toFixed(2)} s`);
  if (!flags.peers) return;
  const { name, seconds, passed } = await rival(file);
  const rows = parseLines(file);
  const differing = rows.filter((_, index) => passed[index] !== ours.passed[index]).map((row) => row.task_id);
  const ratio = (seconds / ours.seconds).toFixed(1);
  console.log(
    `  ${name} ${seconds.toFixed(2)} s, so ${ratio}x; verdicts that differ: ${differing.join(" ") || "none"}`,
  );
}

const WORKLOADS = {
  async correct() {
    const { tasks } = await loadBenchmark("humaneval");
    const rows = tasks.map(({ id, prompt, reference }) => ({
      task_id: id,
      completion: reference.slice(prompt.length),
    }));
    await race("correct", "humaneval", writeSamples(Array(10).fill(rows).flat(), "completion"), humanEval);
  },
  /** Fewer than 1,640 samples are repeated up to that number, and eight of them replaced by endless loops. */
  async mixed() {
    if (!flags.samples) return console.log("mixed: skipped, since it needs --samples");
    const given = flags.samples.flatMap(parseLines);
    const rows = Array.from({ length: Math.max(1640, given.length) }, (_, index) => given[index % given.length]);
    for (let n = 0; n < 8 && given.length < 1640; n++) {
      rows[100 + 200 * n] = { ...rows[100 + 200 * n], completion: LOOPS[n % LOOPS.length] };
    }
    await race("mixed", "humaneval", writeSamples(rows, "completion"), humanEval);
  },
  async plus() {
    const { tasks } = await loadBenchmark("humaneval-plus");
    const file = writeSamples(
      tasks.map(({ id, reference }) => ({ task_id: id, solution: reference })),
      "solution",
    );
    await race("plus, first run", "humaneval-plus", file, evalPlus);
    await race("plus, caches warm", "humaneval-plus", file, evalPlus);
  },
};

try {
  const names = positionals.length > 0 ? positionals : Object.keys(WORKLOADS);
  if (flags.help || names.some((name) => !Object.hasOwn(WORKLOADS, name))) console.log(USAGE);
  else {
    console.log(`${availableParallelism()} cores, load ${loadavg()[0].toFixed(2)}`);
    for (const name of names) await WORKLOADS[name]();
  }
} finally {
  rmSync(dir, { recursive: true });
}
