import { statSync } from "node:fs";
import type { Command } from "commander";
import { print, remark } from "../terminal/text.js";

export function register(program: Command): void {
  program
    .command("aggregate")
    .description("total a run's ledger or merge its shards, write aggregate.json, and show where the saving comes from")
    .argument("[paths...]", "run directories, the shards of one run, or an aggregate file (default: the latest run)")
    .option("--json", "print the aggregate as JSON")
    .option("--out <dir>", "the run directory that shards are merged into (default: runs/BENCH-SPLIT-merged)")
    .addHelpText("after", "\nExample:\n  hmm aggregate runs/mbpp-test\n  hmm aggregate runs/mbpp-test-shard-*")
    .action(aggregate);
}

async function aggregate(given: string[], { json, out }: { json?: boolean; out?: string }): Promise<void> {
  const { aggregateOf, writeAggregate } = await import("../evidence/aggregate.js");
  const { readEvidence } = await import("../evidence/evidence.js");
  const { missingShards } = await import("../ledger/shards.js");
  const { renderLoop } = await import("../loop/render.js");
  const { renderBreakdown } = await import("../report/breakdown.js");
  const { renderComparison } = await import("../report/comparison.js");
  const { announceLatest } = await import("../report/latest.js");
  const { paragraphs } = await import("../terminal/table.js");
  const paths = await withShardsMerged(given.length > 0 ? given : [announceLatest()], out);
  for (const [index, path] of paths.entries()) {
    const isRun = statSync(path, { throwIfNoEntry: false })?.isDirectory();
    const result = isRun ? await writeAggregate(path) : aggregateOf(await readEvidence(path));
    if (!json && paths.length > 1) print(`${index > 0 ? "\n" : ""}${path}:`);
    print(
      json
        ? JSON.stringify(result, null, 2)
        : paragraphs(renderComparison(result), renderBreakdown(result), renderLoop(result)),
    );
    const missing = isRun && missingShards(path);
    if (missing) remark(`The run is incomplete. ${missing}`);
    if (result.faults.length > 0) process.exitCode = 1;
  }
}

async function withShardsMerged(paths: string[], out: string | undefined): Promise<string[]> {
  const { areShards, mergeShards } = await import("../ledger/merge.js");
  if (out === undefined && !areShards(paths)) return paths;
  const dir = await mergeShards(paths, out);
  (await import("../ledger/latest.js")).markLatest(dir);
  remark(`Merged into ${dir}, which gates, verify and report now take by default.`);
  return [dir];
}
