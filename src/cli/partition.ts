import { type Command, Option } from "commander";
import { paragraphs, table } from "../terminal/table.js";
import { print } from "../terminal/text.js";

interface Flags {
  readonly bench: string;
  readonly partition?: "official" | "seeded";
  readonly json?: boolean;
}

export function register(program: Command): void {
  program
    .command("partition")
    .description("show how a benchmark is split into train, validation and test")
    .requiredOption("--bench <name>", "a built-in benchmark, or the path of your own")
    .addOption(
      new Option("--partition <kind>", "a benchmark's own splits, or 20/20/60").choices(["official", "seeded"]),
    )
    .option("--json", "print every task id, its family and the partition's hash")
    .addHelpText("after", "\nExample:\n  hmm partition --bench mbpp --json")
    .action(async (flags: Flags) => {
      const { loadBenchmark } = await import("../bench/load.js");
      const { name, partition, protocol } = await loadBenchmark(flags.bench, { partition: flags.partition });
      if (flags.json) return print(JSON.stringify(partition, null, 2));
      const rows = (["train", "validation", "test"] as const).map((split) => {
        const families = new Set(partition[split].map((id) => partition.families[id]));
        return [split, String(partition[split].length), String(families.size)];
      });
      const sizes = table([["split", "tasks", "families"], ...rows]);
      print(paragraphs(`${name}, ${protocol.partition} partition`, sizes, `sha256 ${partition.sha256}`));
    });
}
