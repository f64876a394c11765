import { type Command, Option } from "commander";
import { showProgress } from "../terminal/progress.js";
import { print } from "../terminal/text.js";
import { positiveInteger } from "./options.js";

interface Flags {
  readonly bench: string;
  readonly out?: string;
  readonly k?: number[];
  readonly json?: boolean;
  readonly sandbox: "bubblewrap" | "none";
}

export function register(program: Command): void {
  program
    .command("score")
    .description("run a file of code samples against a benchmark's tests, and print pass@k")
    .argument("<file>", "JSON Lines, or .gz: task_id, with completion or solution")
    .requiredOption("--bench <name>", "humaneval, mbpp, humaneval-plus, mbpp-plus, starter, or a task file")
    .option("--out <file>", "write the rows again, with passed and result")
    .option("--k <list>", "the k of pass@k (default: 1,10,100)", (list) => list.split(",").map(positiveInteger))
    .option("--json", "print the summary as JSON")
    .addOption(new Option("--sandbox <kind>", "isolation").choices(["bubblewrap", "none"]).default("bubblewrap"))
    .addHelpText("after", "\nExample:\n  hmm score --bench humaneval samples.jsonl --out results.jsonl")
    .action(async (file: string, flags: Flags) => {
      const [{ scoreFile }, { renderSummary }] = await Promise.all([
        import("../samples/score.js"),
        import("../samples/summary.js"),
      ]);
      const progress = showProgress();
      const onProgress = (done: number, total: number | null): void => {
        if (done % 20 === 0 || (done === total && done > 20))
          progress.show(`Scored ${done}${total ? ` of ${total}` : ""}`);
      };
      const summary = await scoreFile(file, { ...flags, onProgress }).finally(progress.close);
      print(flags.json ? JSON.stringify(summary, null, 2) : renderSummary(summary, flags.k));
    });
}
