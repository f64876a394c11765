import type { Command } from "commander";
import { UsageError } from "../config/errors.js";
import { showProgress } from "../terminal/progress.js";
import { remark } from "../terminal/text.js";
import { onInterrupt } from "./interrupt.js";
import { positiveInteger } from "./options.js";
import { type RunFlags, runOptions, withSetupFlags } from "./run-flags.js";

export function register(program: Command): void {
  withSetupFlags(program.command("worker").option("--queue <url>", "the Redis or Valkey that `hmm run --queue` uses"))
    .description("run episodes for `hmm run --queue`, with this machine's endpoint, key, files and sandbox")
    .option("--arm <file...>", "this machine's copies of arms that hmm does not ship")
    .option("--concurrency <n>", "episodes at a time (default: as the run says)", positiveInteger)
    .option("--idle <seconds>", "exit after this long without a run (default: keep waiting)", positiveInteger)
    .addHelpText(
      "after",
      "\nExample:\n  hmm worker --queue redis://queue-host:6379 --base-url http://localhost:8000/v1",
    )
    .action(async ({ idle, ...flags }: RunFlags & { idle?: number }) => {
      const [{ work }, { counted }] = await Promise.all([
        import("../cluster/worker.js"),
        import("../evidence/numbers.js"),
      ]);
      const progress = showProgress();
      const { halt, episodes, refused } = await work(runOptions(flags), {
        idle,
        listen: () => onInterrupt(progress.note),
        onNote: progress.note,
        onProgress: ({ episodes, tokens }) =>
          tokens > 0 && progress.show(`${counted(episodes, "episode")}, ${counted(tokens, "token")}`),
      }).finally(progress.close);
      if (halt?.wrongSetup) throw new UsageError(halt.reason);
      if (halt) remark(`Stopped: ${halt.reason}`);
      if (halt || (refused > 0 && episodes === 0)) process.exitCode = 1;
    });
}
