import { type Command, Option } from "commander";
import { UsageError } from "../config/errors.js";
import type { LoopOptions } from "../loop/engine.js";
import type { ProjectOptions } from "../loop/project.js";
import { showProgress } from "../terminal/progress.js";
import { print } from "../terminal/text.js";
import { onInterrupt, reportHalt } from "./interrupt.js";
import { positiveInteger } from "./options.js";
import { type RunFlags, runOptions, withSetupFlags } from "./run-flags.js";

type Flags = RunFlags &
  Pick<LoopOptions, "loops" | "patience"> &
  Partial<Pick<ProjectOptions, "spec" | "dir" | "file" | "mount">>;

const EXAMPLES = `
Examples:
  hmm loop --spec SPEC.md --dir my-project --loops 10 --host pi --base-url http://localhost:8000/v1 --model ID
  hmm loop --bench classeval --split train --limit 10 --loops 2 --actor smol`;

const BEHIND = "It lacks your newer commits. To start again from them, remove that folder or give another --out.";

export function register(program: Command): void {
  const ofProject = (flags: string, help: string): Option => new Option(flags, help).conflicts("bench");
  const ofBench = (flags: string, help: string): Option => new Option(flags, `with --bench: ${help}`).conflicts("spec");
  withSetupFlags(program.command("loop"))
    .description("plan, develop and verify a project in loops, or compare that loop with controls; it resumes")
    .addOption(ofProject("--spec <file>", "the specification, in Markdown"))
    .addOption(ofProject("--dir <project>", "a git repository, or a folder of one (default: .)"))
    .addOption(ofProject("--mount <path...>", "what the project needs and git lacks, such as node_modules; read-only"))
    .addOption(ofProject("--file <path>", "the file that a code block of the text dialect writes"))
    .option("--loops <n>", "the most loops", positiveInteger, 5)
    .option("--patience <n>", "stop after this many loops with no new evidence", positiveInteger, 3)
    .option("--budget <tokens>", "start no call (with --bench, no episode) once this much is spent", positiveInteger)
    .option("--arm <name...>", "the one arm that the roles work under (default: native)")
    .option("--out <dir>", "the run directory (default: in the project's .git/hmm, or runs/BENCH-SPLIT-loop)")
    .addOption(ofBench("--split <name>", "(default: test)").choices(["train", "validation", "test", "all"]))
    .addOption(ofBench("--limit <n>", "only the first n tasks").argParser(positiveInteger))
    .addOption(ofBench("--repeats <n>", "episodes for each task and condition").argParser(positiveInteger))
    .addOption(ofBench("--concurrency <n>", "tasks at a time").argParser(positiveInteger))
    .addHelpText("after", EXAMPLES)
    .action(({ spec, dir, file, mount, loops, patience, ...flags }: Flags) => {
      const options = { ...runOptions(flags), loops, patience };
      if (spec !== undefined) return develop({ ...options, spec, dir, file, mount });
      if ((flags.bench ?? flags.config) && !(dir ?? file ?? mount)) return compare(options);
      throw new UsageError("name a specification with --spec, or a benchmark with --bench");
    });
}

async function develop(options: ProjectOptions): Promise<void> {
  const { loopProject } = await import("../loop/project.js");
  const { renderProject, renderSnapshot } = await import("../loop/render.js");
  const { markLatest } = await import("../ledger/latest.js");
  const { writeAggregate } = await import("../evidence/aggregate.js");
  const progress = showProgress();
  const result = await loopProject(options, {
    onOpen: markLatest,
    listen: () => onInterrupt(progress.note),
    onStart: (commit, count) =>
      progress.note(`Starting from ${commit.slice(0, 12)}, without uncommitted work. Requirements: ${count}.`),
    onResume: (dir, behind) => progress.note(`Resuming ${dir}.${behind ? ` ${BEHIND}` : ""}`),
    onProgress: ({ done, tokens }) =>
      tokens > 0 && progress.show(`Loop ${done + 1}: ${tokens.toLocaleString("en-US")} tokens`),
    onSnapshot: (snapshot, tokens) => progress.note(renderSnapshot(snapshot, tokens)),
  }).finally(progress.close);
  await writeAggregate(result.dir);
  if (result.halt) reportHalt(result.halt, "Stopped", result.dir);
  else if (result.verdict?.reason !== "verified") process.exitCode = 1;
  print(renderProject(result));
}

async function compare(options: LoopOptions): Promise<void> {
  const { loopBenchmark } = await import("../loop/experiment.js");
  const { renderLoop } = await import("../loop/render.js");
  const { markLatest } = await import("../ledger/latest.js");
  const { writeAggregate } = await import("../evidence/aggregate.js");
  const { renderComparison } = await import("../report/comparison.js");
  const progress = showProgress();
  const { dir, done, total, halt } = await loopBenchmark(options, {
    onOpen: markLatest,
    listen: () => onInterrupt(progress.note),
    onProgress: progress.update,
  }).finally(progress.close);
  if (halt) return reportHalt(halt, `Stopped at ${done} of ${total} episodes`, dir);
  const aggregate = await writeAggregate(dir);
  print(`${renderComparison(aggregate)}\n\n${renderLoop(aggregate)}`);
}
