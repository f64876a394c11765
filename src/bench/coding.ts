import { posix } from "node:path";
import type { Effect } from "../actor/dialects/types.js";
import type { Tool } from "../actor/types.js";
import type { Action, Receipt } from "../graph/types.js";
import type { Score } from "../ledger/events.js";
import { describeLimit } from "../sandbox/limits.js";
import type { Limits, Outcome, Sandbox } from "../sandbox/types.js";
import type { Benchmark, Environment } from "./types.js";

/** File contents by path. */
export type Files = Readonly<Record<string, string>>;

export interface CodingBenchmark extends Benchmark {
  /** For each task, the files of a known good answer, if it has one. */
  readonly references: ReadonlyMap<string, Files | null>;
}

export function isCodingBenchmark(benchmark: Benchmark): benchmark is CodingBenchmark {
  return "references" in benchmark;
}

/** What differs between coding tasks. The tools are the same for all. */
export interface CodingTask {
  readonly instruction: string;
  readonly answerFile: string;
  readonly checkCommand: string;
  /** Folders to put first on PATH. */
  readonly path?: readonly string[];
  /** Whether a command is the check and nothing more. */
  isCheck(command: string): boolean;
  check(): Promise<Receipt>;
  /** Runs any other command. */
  shell(command: string): Promise<Outcome>;
  score(): Promise<Score>;
}

const TOOLS: readonly Tool[] = [
  tool("write_file", "Write a file.", ["path", "content"]),
  tool("run", "Run a shell command.", ["command"]),
];

export function codingEnvironment(sandbox: Sandbox, task: CodingTask): Environment {
  const effectOf = ({ tool, args }: Action): Effect => {
    if (tool === "write_file" && typeof args.path === "string") return { kind: "write", path: normalize(args.path) };
    const checks = tool === "run" && typeof args.command === "string" && task.isCheck(args.command.trim());
    return { kind: checks ? "check" : "other" };
  };
  const act = async (action: Action): Promise<Receipt> => {
    const fault = faultOf(action);
    if (fault) return { exit: 1, output: fault, partial: false };
    const effect = effectOf(action);
    if (effect.kind === "check") return task.check();
    if (effect.kind !== "write") return receiptOf(await task.shell(String(action.args.command)), sandbox.limits);
    const outcome = await sandbox.write([{ path: effect.path, content: String(action.args.content) }]);
    return receiptOf(outcome.exit === 0 ? { ...outcome, output: `Wrote ${effect.path}` } : outcome, sandbox.limits);
  };
  return {
    instruction: task.instruction,
    tools: TOOLS,
    adapter: { effectOf, check: { tool: "run", args: { command: task.checkCommand } }, answerFile: task.answerFile },
    workspace: { sandbox, path: task.path ?? [] },
    act,
    score: task.score,
    close: sandbox.close,
  };
}

export function receiptOf({ exit, limit, output, partial }: Outcome, limits: Limits): Receipt {
  const lines = [output.trimEnd(), limit && `Stopped at ${describeLimit(limit, limits)}.`];
  return { exit, output: lines.filter(Boolean).join("\n"), partial };
}

function normalize(path: string): string {
  return posix.normalize(path).replace(/^\/workspace\//, "");
}

function faultOf({ tool, args }: Action): string | null {
  const known = TOOLS.find(({ function: { name } }) => name === tool);
  if (!known) return `There is no tool "${tool}". The tools are write_file and run.`;
  const missing = known.function.parameters?.required?.find((name) => typeof args[name] !== "string");
  return missing ? `${tool} needs the string argument "${missing}".` : null;
}

function tool(name: string, description: string, required: readonly string[]): Tool {
  const properties = Object.fromEntries(required.map((argument) => [argument, { type: "string" }]));
  return { type: "function", function: { name, description, parameters: { type: "object", properties, required } } };
}
