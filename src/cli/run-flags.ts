import { type Command, Option } from "commander";
import type { RunOptions } from "../run/settings.js";
import { positiveInteger } from "./options.js";

export type RunFlags = Omit<RunOptions, "arms" | "base_url" | "public_tests"> & {
  readonly arm?: string[];
  readonly baseUrl?: string;
  readonly publicTests?: "first" | "all";
};

/** The flags that say who acts, on what and where. None has a default here, so that a config file can set it. */
export function withSetupFlags(command: Command): Command {
  return command
    .option("--bench <name>", "a benchmark's name, or the path of your own tasks")
    .option("--actor <name>", "a profile's name or file, a GGUF file, a checkpoint or a hub name (default: qwen)")
    .option("--base-url <url>", "an OpenAI-compatible endpoint (default: OPENAI_BASE_URL)")
    .option("--model <id>", "the model at that endpoint")
    .addOption(new Option("--dialect <name>", "how the actor writes actions").choices(["tools", "text"]))
    .addOption(new Option("--observe <kind>", "what the actor sees of a page").choices(["screenshot", "text"]))
    .option("--host <name>", "the agent loop (default: builtin)")
    .addOption(new Option("--sandbox <kind>", "none is for use inside a container").choices(["bubblewrap", "none"]))
    .option("--config <file>", "a YAML file of settings; flags beat it");
}

export function withRunFlags(command: Command): Command {
  return withSetupFlags(command)
    .option("--arm <name...>", "arms, by name or path (default: native cot-only chisel)")
    .addOption(new Option("--split <name>", "(default: test)").choices(["train", "validation", "test", "all"]))
    .option("--limit <n>", "only the first n tasks of the split's seeded order", positiveInteger)
    .option("--repeats <n>", "episodes for each task and arm (default: 1)", positiveInteger)
    .addOption(new Option("--public-tests <which>", "the MBPP asserts that a task shows").choices(["first", "all"]))
    .option("--out <dir>", "the run directory (default: runs/BENCH-SPLIT)")
    .option("--concurrency <n>", "episodes at a time (default: from the actor's profile)", positiveInteger)
    .option("--budget <tokens>", "start no episode once these arms have spent this much", positiveInteger);
}

export function runOptions({ arm, baseUrl, publicTests, ...flags }: RunFlags): RunOptions {
  return { ...flags, arms: arm?.flatMap((names) => names.split(",")), base_url: baseUrl, public_tests: publicTests };
}
