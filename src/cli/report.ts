import { type Command, Option } from "commander";
import { messageOf, UsageError } from "../config/errors.js";
import { writeWhole } from "../config/files.js";
import { print, remark } from "../report/text.js";

export function register(program: Command): void {
  program
    .command("report")
    .description("Write a row for each settled episode")
    .argument("[dir]", "a run directory (default: the latest run)")
    .addOption(new Option("--format <name>", "the file's format").choices(["csv"]).makeOptionMandatory())
    .option("--out <file>", "write there instead of to stdout")
    .addHelpText("after", "\nExample:\n  hmm report runs/mbpp-test --format csv --out episodes.csv")
    .action(report);
}

async function report(dir: string | undefined, { out }: { out?: string }): Promise<void> {
  const { evidenceOf } = await import("../evidence/evidence.js");
  const { describeFault, readRun } = await import("../evidence/run.js");
  const { renderCsv } = await import("../report/csv.js");
  const { announceLatest } = await import("../report/latest.js");
  const run = await readRun(dir ?? announceLatest());
  const text = renderCsv(evidenceOf(run));
  try {
    if (out === undefined) print(text.trimEnd());
    else writeWhole(out, text);
  } catch (error) {
    throw new UsageError(`cannot write ${out}: ${messageOf(error)}`);
  }
  for (const fault of run.faults) remark(`These rows cannot be trusted. The audit fails at ${describeFault(fault)}.`);
  if (run.faults.length > 0) process.exitCode = 1;
}
