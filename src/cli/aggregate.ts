import { statSync } from "node:fs";
import type { Command } from "commander";
import { print } from "../report/text.js";

export function register(program: Command): void {
  program
    .command("aggregate")
    .description("Total a run's ledger, write its aggregate.json, and show where the saving comes from")
    .argument("[paths...]", "run directories, or an aggregate file to show (default: the latest run)")
    .option("--json", "print the aggregate as JSON")
    .addHelpText("after", "\nExample:\n  hmm aggregate runs/mbpp-test")
    .action(aggregate);
}

async function aggregate(given: string[], { json }: { json?: boolean }): Promise<void> {
  const { aggregateOf, writeAggregate } = await import("../evidence/aggregate.js");
  const { readEvidence } = await import("../evidence/evidence.js");
  const { renderBreakdown } = await import("../report/breakdown.js");
  const { renderComparison } = await import("../report/comparison.js");
  const { announceLatest } = await import("../report/latest.js");
  const { paragraphs } = await import("../report/table.js");
  const paths = given.length > 0 ? given : [announceLatest()];
  for (const [index, path] of paths.entries()) {
    const isRun = statSync(path, { throwIfNoEntry: false })?.isDirectory();
    const result = isRun ? await writeAggregate(path) : aggregateOf(await readEvidence(path));
    if (!json && paths.length > 1) print(`${index > 0 ? "\n" : ""}${path}:`);
    print(json ? JSON.stringify(result, null, 2) : paragraphs(renderComparison(result), renderBreakdown(result)));
    if (result.faults.length > 0) process.exitCode = 1;
  }
}
