import { type Command, InvalidArgumentError, Option } from "commander";
import { EXIT_CODES } from "../report/exit.js";
import { print } from "../terminal/text.js";

interface Options {
  minSaving: number;
  margin: number;
  metric: "tokens" | "cost";
  json?: boolean;
}

export function register(program: Command): void {
  program
    .command("compare")
    .description("pair two arms or runs by task: is the saving supported (exit 0), refuted (1) or inconclusive (3)?")
    .argument("<control>", "DIR, DIR:ARM, or an ARM of the latest run; add @N for one repeat")
    .argument("<candidate>", "what is to be cheaper, written in the same way")
    .option("--min-saving <percent>", "the saving that must be exceeded", percentFrom(-1000), 0)
    .option("--margin <points>", "the loss of success rate that is tolerated; 0 demands a gain", percentFrom(0), 5)
    .addOption(new Option("--metric <metric>", "what is to be saved").choices(["tokens", "cost"]).default("tokens"))
    .option("--json", "print the comparison as JSON")
    .addHelpText("after", "\nExample:\n  hmm compare runs/before:native runs/after:native --min-saving 10")
    .action(run);
}

async function run(control: string, candidate: string, { minSaving, margin, metric, json }: Options): Promise<void> {
  const { compare } = await import("../evidence/compare.js");
  const { sideReader } = await import("../evidence/sides.js");
  const { renderCompare } = await import("../report/compare.js");
  const { announceLatest } = await import("../report/latest.js");
  const sides = await sideReader(announceLatest)(control, candidate);
  const comparison = compare(...sides, { min_saving: minSaving, margin, metric });
  print(json ? JSON.stringify(comparison, null, 2) : renderCompare(comparison));
  process.exitCode = comparison.intact ? EXIT_CODES[comparison.verdict] : 1;
}

function percentFrom(least: number): (text: string) => number {
  return (text) => {
    const value = /^[+-]?\d*\.?\d+%?$/.test(text) ? Number.parseFloat(text) : Number.NaN;
    if (value >= least && value < 100) return value;
    throw new InvalidArgumentError(`Expected a number from ${least} to below 100, such as 5 for 5%.`);
  };
}
