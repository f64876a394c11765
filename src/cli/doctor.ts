import type { Command } from "commander";
import type { Finding } from "../config/finding.js";
import type { RunSettings } from "../run/settings.js";
import { showProgress } from "../terminal/progress.js";
import { print, printStatuses } from "../terminal/text.js";
import { onInterrupt } from "./interrupt.js";
import { type RunFlags, runOptions, withSetupFlags } from "./run-flags.js";

export function register(program: Command): void {
  withSetupFlags(program.command("doctor"))
    .description("check Python, the sandbox, the data and the actor, and say how to fix each")
    .option("--probe", "also run five train tasks, and project the tokens and time of the full run")
    .addHelpText("after", "\nExample:\n  hmm doctor --probe --bench mbpp --base-url http://localhost:8000/v1")
    .action(async ({ probe = false, ...flags }: RunFlags & { probe?: boolean }) => {
      const { examine } = await import("../doctor/examine.js");
      for await (const { name, status, detail, fix } of examine(
        runOptions(flags),
        probe ? probeWithProgress : undefined,
      )) {
        printStatuses(`${status.padEnd(5)} ${name.padEnd(14)} ${detail}`);
        if (fix) print(`${" ".repeat(21)}fix: ${fix}`);
        if (status === "fail") process.exitCode = 1;
      }
    });
}

async function probeWithProgress(settings: RunSettings): Promise<Finding[]> {
  const { probe } = await import("../doctor/probe.js");
  const { note, update, close } = showProgress();
  return probe(settings, { listen: () => onInterrupt(note), onProgress: update }).finally(close);
}
