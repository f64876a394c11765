import type { Command } from "commander";
import type { RunOptions } from "../run/settings.js";
import { showProgress } from "../terminal/progress.js";
import { print, remark } from "../terminal/text.js";
import { onInterrupt, reportHalt } from "./interrupt.js";
import { type RunFlags, runOptions, withRunFlags } from "./run-flags.js";

export function register(program: Command): void {
  withRunFlags(program.command("run"))
    .description("run arms over a benchmark, metering every call; the same command again resumes")
    .option("--shard <i/n>", "run only part i of n, counted from 1; `hmm aggregate DIR...` merges the parts")
    .option("--queue <url>", "hand the episodes to `hmm worker` processes, through this Redis or Valkey")
    .option("--dry-run", "show what would run, and whether that is enough for a verdict")
    .addHelpText(
      "after",
      "\nExample:\n  hmm run --bench mbpp --base-url http://localhost:8000/v1 --model Qwen/Qwen3.5-4B",
    )
    .action(async ({ dryRun, ...flags }: RunFlags & { dryRun?: boolean }) => {
      await (dryRun ? previewCommand : runCommand)(runOptions(flags));
    });
}

async function previewCommand(options: RunOptions): Promise<void> {
  const [{ arrange }, { preview }] = await Promise.all([import("../cluster/dispatch.js"), import("../run/preview.js")]);
  const { prepared, queue } = await arrange(options);
  print(await preview(prepared, queue?.shown));
}

async function runCommand(options: RunOptions): Promise<void> {
  const [{ dispatch }, { markLatest }] = await Promise.all([
    import("../cluster/dispatch.js"),
    import("../ledger/latest.js"),
  ]);
  const progress = showProgress();
  const { dir, done, total, halt } = await dispatch(options, {
    onOpen: markLatest,
    listen: () => onInterrupt(progress.note),
    onProgress: progress.update,
    onNote: progress.note,
  }).finally(progress.close);
  if (halt) return reportHalt(halt, `Stopped at ${done} of ${total} episodes`, dir);
  const [{ writeAggregate }, { renderComparison }, { missingShards }] = await Promise.all([
    import("../evidence/aggregate.js"),
    import("../report/comparison.js"),
    import("../ledger/shards.js"),
  ]);
  print(renderComparison(await writeAggregate(dir)));
  if (missingShards(dir)) remark(`This shard is finished. To merge it with the others: hmm aggregate ${dir} DIR...`);
  else remark(`For the verdict: hmm gates ${dir}`);
}
