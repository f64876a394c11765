import { Command, CommanderError } from "commander";
import { isSystemError, UsageError } from "../config/errors.js";
import { VERSION } from "../config/version.js";
import { remark } from "../terminal/text.js";

const program = new Command("hmm")
  .description("Does a change to an agent harness save tokens without losing quality, and against what?")
  .version(VERSION)
  .configureHelp({ subcommandTerm: (command) => command.name() })
  .configureOutput({ outputError: (text) => complain(text.trim().replaceAll("\n", " ")) })
  .exitOverride();

// A reader that has had enough, as `head` has, is no fault.
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") throw error;
  });
}

// Each command imports its work only when it runs, which keeps --help quick.
const COMMANDS = [
  "run",
  "partition",
  "aggregate",
  "gates",
  "compare",
  "verify",
  "report",
  "score",
  "proxy",
  "improve",
  "loop",
  "worker",
  "doctor",
];
for (const { register } of await Promise.all(COMMANDS.map((name) => import(`./${name}.js`)))) register(program);

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof UsageError || isSystemError(error)) complain(`error: ${error.message}`);
  else if (!(error instanceof CommanderError)) throw error;
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : 2;
}

/** A mistyped flag or setting is quoted, perhaps cut short, and a queue's address may hold its password. */
function complain(text: string): void {
  remark(text.replace(/(rediss?:\/\/)\S*(@|\.\.\.)/g, "$1***$2"));
}
