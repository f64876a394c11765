import type { Command } from "commander";
import { showProgress } from "../report/progress.js";
import { print, remark } from "../report/text.js";
import type { RunOptions } from "../run/settings.js";
import { onInterrupt, reportHalt } from "./interrupt.js";
import { type RunFlags, runOptions, withRunFlags } from "./run-flags.js";

export function register(program: Command): void {
  withRunFlags(program.command("run"))
    .description("run arms over a benchmark, metering every call; the same command again resumes")
    .addHelpText(
      "after",
      "\nExample:\n  hmm run --bench mbpp --base-url http://localhost:8000/v1 --model Qwen/Qwen3.5-4B",
    )
    .action((flags: RunFlags) => runCommand(runOptions(flags)));
}

async function runCommand(options: RunOptions): Promise<void> {
  const [{ run }, { markLatest }] = await Promise.all([import("../run/run.js"), import("../ledger/latest.js")]);
  const progress = showProgress();
  const { dir, done, total, halt } = await run(options, {
    onOpen: markLatest,
    listen: () => onInterrupt(progress.note),
    onProgress: progress.update,
  }).finally(progress.close);
  if (halt) return reportHalt(halt, `Stopped at ${done} of ${total} episodes`, dir);
  const [{ writeAggregate }, { renderComparison }] = await Promise.all([
    import("../evidence/aggregate.js"),
    import("../report/comparison.js"),
  ]);
  print(renderComparison(await writeAggregate(dir)));
  remark(`For the verdict: hmm gates ${dir}`);
}
