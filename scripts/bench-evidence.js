#!/usr/bin/env node
// Times aggregate, gates and verify on synthetic runs of 3 x 257 episodes and multiples of that. Build first.
// Usage: node scripts/bench-evidence.js [--texts] [MULTIPLE...]
// --texts also writes transcripts/ for verify to read: 6,172 files for each multiple.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { table } from "../dist/terminal/table.js";
import { writeRun } from "../test/evidence/fixture.js";

const BIN = fileURLToPath(new URL("../bin/hmm.js", import.meta.url));
const REPORT_PEAK = 'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))';
const COMMANDS = ["aggregate", "gates", "verify"];

const { values, positionals } = parseArgs({ options: { texts: { type: "boolean" } }, allowPositionals: true });
const transcripts = values.texts === true;
const multiples = positionals.length > 0 ? positionals.map(Number) : [1, 10, 100];
const rows = multiples.map((multiple) => {
  const dir = mkdtempSync(join(tmpdir(), "hmm-bench-"));
  try {
    writeRun(dir, { tasks: 257 * multiple, transcripts, plan: (arm, task) => ({ text: `${arm} ${task}` }) });
    const ledger = readdirSync(join(dir, "ledger")).map((file) => statSync(join(dir, "ledger", file)).size);
    const megabytes = ledger.reduce((total, size) => total + size) / 1e6;
    const texts = transcripts ? readdirSync(join(dir, "transcripts")).length : 0;
    const timings = COMMANDS.map((command) => time(command, dir));
    return [`3 x ${257 * multiple}`, `${megabytes.toFixed(0)} MB`, String(texts), ...timings];
  } finally {
    rmSync(dir, { recursive: true });
  }
});
console.log(table([["episodes", "ledger", "texts", ...COMMANDS], ...rows]));

/** Wall time, start-up included, and peak memory. */
function time(command, dir) {
  const started = performance.now();
  const child = spawnSync(process.execPath, ["--import", REPORT_PEAK, BIN, command, dir], { encoding: "utf8" });
  if (child.status !== 0) throw new Error(`hmm ${command} exited ${child.status}: ${child.stdout}${child.stderr}`);
  return `${((performance.now() - started) / 1000).toFixed(2)} s, ${(Number(child.stderr) / 1024).toFixed(0)} MB`;
}
