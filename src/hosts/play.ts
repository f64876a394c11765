import { once } from "node:events";
import { posix } from "node:path";
import type { Halt } from "../actor/types.js";
import type { HostAdapter } from "../arms/adapter.js";
import type { Arm, Ending } from "../arms/types.js";
import type { Environment } from "../bench/types.js";
import { fill } from "../config/template.js";
import type { Outcome } from "../sandbox/types.js";
import type { Server } from "../wire/server.js";
import { adapterOf, type Task } from "./adapter.js";
import type { HostFile } from "./file.js";
import type { Program } from "./program.js";
import { Referee } from "./referee.js";
import { Turn } from "./turn.js";
import type { PlayOptions } from "./types.js";

interface Setup {
  readonly host: HostFile;
  readonly program: Program;
  readonly server: Server;
  readonly socket: string | null;
}

type Workspace = NonNullable<Environment["workspace"]>;

/** The workspace is taken off the import path, since a task may have a json.py of its own. */
const LAUNCHER = "import sys; del sys.path[0]; from hmm.host import run; sys.exit(run(*sys.argv[1:]))";
/** Where the relay listens, in the sandbox's own network. */
const RELAY_PORT = 18_431;
/** What a host may use on top of what the task allows one command. */
const OWN_CPU_SECONDS = 30;
const OWN_MEMORY_BYTES = 2 * 2 ** 30;

/** Runs the host's program on one task, until it exits. */
export async function playOutside(
  setup: Setup,
  { environment, openArm }: { environment: Environment; openArm: (adapter: HostAdapter) => Arm },
  options: PlayOptions,
): Promise<Ending | Halt> {
  const { workspace, instruction } = environment;
  if (!workspace) throw new Error("A coding task has a workspace.");
  const task = await taskOf(environment.adapter, workspace);
  const referee = new Referee(new Turn(openArm(adapterOf(setup.host, task)), setup.host), options);
  const { key, revoke } = setup.server.admit((exchange) => referee.answer(exchange));
  // The words before the task also keep a host from taking its first character for the start of a flag.
  const opening = `Solve this task in ${task.answerFile}, then test it with \`${task.checkCommand}\`.\n\n`;
  const text = options.verbatim ? instruction : opening + instruction;
  const over = new AbortController();
  const interrupted = options.signal.aborted ? null : once(options.signal, "abort", over).catch(() => null);
  const exited = launch(setup, workspace, { key, task: text, seconds: options.limits.seconds });
  await Promise.race([exited, interrupted]);
  over.abort();
  revoke();
  const ending = await referee.settle();
  if (options.signal.aborted) return { kind: "halt", reason: "interrupted", wrongSetup: false };
  return ending ?? unanswered(setup.host, await exited, referee.asked);
}

async function taskOf({ check, answerFile, effectOf }: HostAdapter, { sandbox }: Workspace): Promise<Task> {
  const workspace = (await sandbox.exec(["pwd"])).output.trim();
  return {
    workspace,
    // Qwen Code takes no relative path.
    answerFile: posix.join(workspace, answerFile),
    checkCommand: String(check?.args.command),
    isCheck: (command) => effectOf({ tool: check?.tool ?? "", args: { command } }).kind === "check",
  };
}

function launch(
  { host, program, server, socket }: Setup,
  { sandbox, path }: Workspace,
  { key, task, seconds }: { key: string; task: string; seconds: number },
): Promise<Outcome> {
  const url = `http://127.0.0.1:${server.port ?? RELAY_PORT}/v1`;
  const values = { url, key, task, program: program.file, here: host.here };
  const filled = (texts: Record<string, string>): Record<string, string> =>
    Object.fromEntries(Object.entries(texts).map(([name, text]) => [name, fill(text, values)]));
  const { cpuSeconds, memoryBytes } = sandbox.limits;
  const plan = { socket, port: RELAY_PORT, files: filled(host.files), cpu_seconds: cpuSeconds + OWN_CPU_SECONDS };
  const command = ["python3", "-c", LAUNCHER, JSON.stringify(plan), ...host.command.map((word) => fill(word, values))];
  return sandbox.exec(command, {
    // Node would write a compile cache that no later episode could read.
    env: { OPENAI_BASE_URL: url, OPENAI_API_KEY: key, NODE_DISABLE_COMPILE_CACHE: "1", ...filled(host.env) },
    path: [...path, ...program.path],
    limits: { cpuSeconds: seconds, wallSeconds: seconds, memoryBytes: memoryBytes + OWN_MEMORY_BYTES, processes: 1024 },
  });
}

/** The program has ended with no final answer. Its exit code says nothing about the task. */
function unanswered({ name }: HostFile, { exit, limit, output }: Outcome, asked: boolean): Ending | Halt {
  if (asked) return { kind: "end", outcome: limit === "cpu" || limit === "wall" ? "time_limit" : "unfinished" };
  const said = output.trim().replace(/\s+/g, " ").slice(-400) || "it printed nothing";
  const how = limit ? `at the ${limit} limit` : `with exit code ${exit}`;
  return { kind: "halt", reason: `${name} ended ${how} before it asked for a step: ${said}`, wrongSetup: true };
}
