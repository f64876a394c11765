import { type Command, Option } from "commander";
import { print } from "../report/text.js";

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
      print(`${name}, ${protocol.partition} partition\n\nsplit       tasks  families`);
      for (const split of ["train", "validation", "test"] as const) {
        const families = new Set(partition[split].map((id) => partition.families[id])).size;
        print(`${split.padEnd(10)} ${String(partition[split].length).padStart(6)} ${String(families).padStart(9)}`);
      }
      print(`\nsha256 ${partition.sha256}`);
    });
}
