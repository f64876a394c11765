import { type Command, Option } from "commander";
import { FORMATS } from "../report/formats.js";
import type { ReportOptions } from "../report/report.js";
import { print, remark } from "../terminal/text.js";

const EXAMPLES = `
Example:
  hmm report runs/mbpp-test
  hmm report runs/mbpp-test runs/humaneval-test --format md`;

export function register(program: Command): void {
  program
    .command("report")
    .description("write a report: one offline HTML file, Markdown for a pull request, CSV rows or ATIF trajectories")
    .argument("[paths...]", "run, search or loop directories, or aggregate files (default: the latest run)")
    .addOption(
      new Option("--format <name>", "the format (default: html, unless --out ends in .md or .csv)").choices(FORMATS),
    )
    .option("--out <path>", "where to write (default: report.html or atif/ in the run; md and csv go to stdout)")
    .option("--candidate <arm>", "judge this arm in chisel's place, against the control that it names")
    .addHelpText("after", EXAMPLES)
    .action(write);
}

async function write(paths: string[], options: ReportOptions): Promise<void> {
  const { announceLatest } = await import("../report/latest.js");
  const { report } = await import("../report/report.js");
  const { output, remarks, faults } = await report(paths.length > 0 ? paths : [announceLatest()], options);
  print(output);
  for (const line of [...remarks, ...faults]) remark(line);
  if (faults.length > 0) process.exitCode = 1;
}
