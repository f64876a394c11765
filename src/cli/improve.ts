import type { Command } from "commander";
import { showProgress } from "../terminal/progress.js";
import { print } from "../terminal/text.js";
import { onInterrupt, reportHalt } from "./interrupt.js";
import { positiveInteger } from "./options.js";
import { type RunFlags, runOptions, withSetupFlags } from "./run-flags.js";

export function register(program: Command): void {
  withSetupFlags(program.command("improve"))
    .description("search for a better arm on train, test one finalist on validation, and freeze it; it resumes")
    .option("--strategy <name>", "rsi lowers tokens, self-harness raises success", "rsi")
    .option("--arm <name...>", "the arm to start from (default: chisel)")
    .option("--optimizer <actor>", "the model that proposes prompts (default: the actor)")
    .option("--budget <tokens>", "a hard limit on all calls (default: 2000000)", positiveInteger)
    .option("--limit <n>", "search on only the first n train tasks", positiveInteger)
    .option("--concurrency <n>", "episodes at a time (default: from the actor's profile)", positiveInteger)
    .option("--out <dir>", "the search's folder (default: runs/BENCH-STRATEGY)")
    .addHelpText("after", "\nExample:\n  hmm improve --bench mbpp --actor smol --budget 300000")
    .action(async (flags: RunFlags & { strategy: string; optimizer?: string }) => {
      const [{ improve }, { renderLineage }] = await Promise.all([
        import("../improve/improve.js"),
        import("../report/lineage.js"),
      ]);
      const progress = showProgress();
      const result = await improve(runOptions(flags), {
        listen: () => onInterrupt(progress.note),
        onSpent: (spent, budget) =>
          spent > 0 && progress.show(`${spent.toLocaleString("en-US")} of ${budget.toLocaleString("en-US")} tokens`),
      }).finally(progress.close);
      if (result.kind === "halt") return reportHalt(result, "Stopped", result.out);
      print(renderLineage(result.lineage));
      print(`\nTo run it, add the same flags to: hmm run --arm native ${result.files.join(" ")}`);
    });
}
