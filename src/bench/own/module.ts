import { basename, extname, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { z } from "zod";
import type { Tool } from "../../actor/types.js";
import type { HostAdapter } from "../../arms/adapter.js";
import { messageOf, UsageError } from "../../config/errors.js";
import { readText } from "../../config/files.js";
import { fingerprint } from "../../config/hash.js";
import { check } from "../../config/yaml.js";
import type { Action } from "../../graph/types.js";
import type { Score } from "../../ledger/events.js";
import { seededPartition } from "../partition.js";
import type { Benchmark, Environment } from "../types.js";

/** The default export of a user's benchmark module. It runs in hmm's own process, outside the sandbox. */
export interface BenchmarkModule<T extends Task = Task> {
  readonly tasks: readonly T[];
  /** Sets a task up afresh for one episode. Several may be open at once. */
  open(task: T): Eventually<TaskEnvironment>;
}

/** A task may hold any further JSON data. Near-identical tasks share a family. */
export interface Task {
  readonly id: string;
  readonly family?: string;
}

export interface TaskEnvironment {
  readonly instruction: string;
  readonly tools: readonly Tool[];
  /** Which actions write, and which is the check. Without it, the economies that need to know are off. */
  readonly adapter?: HostAdapter;
  /** Only gets the tools that were declared, but with whatever arguments the actor wrote. */
  act(action: Action): Eventually<{ readonly exit: number; readonly output: string }>;
  score(): Eventually<Score>;
  close?(): Eventually<void>;
}

type Eventually<T> = T | Promise<T>;

const method = z.custom((value) => typeof value === "function", "expected a function");
const moduleSchema = z.object({
  tasks: z
    .array(z.object({ id: z.string().min(1), family: z.string().optional() }))
    .min(1)
    .refine((tasks) => new Set(tasks.map(({ id }) => id)).size === tasks.length, "expected each id once"),
  open: method,
});
const environmentSchema = z.object({
  instruction: z.string(),
  tools: z.array(z.object({ type: z.literal("function"), function: z.object({ name: z.string() }) })),
  act: method,
  score: method,
});
const receiptSchema = z.object({ exit: z.int(), output: z.string() });
const scoreSchema = z
  .object({ passed: z.int().nonnegative(), total: z.int().positive(), reward: z.number().optional() })
  .refine(({ passed, total }) => passed <= total, "expected no more passed than total");

const UNKNOWING: HostAdapter = { effectOf: () => ({ kind: "other" }), check: null, answerFile: "" };

export async function loadModule(file: string): Promise<Benchmark> {
  const source = readText(file);
  const exports = await import(pathToFileURL(resolve(file)).href).catch((error: unknown) => {
    throw new UsageError(`cannot load ${file}: ${messageOf(error)}`);
  });
  check(moduleSchema, exports.default, `${file}, default export`);
  const own: BenchmarkModule = exports.default;
  const tasks = new Map(own.tasks.map((task) => [task.id, task]));
  const open = async (id: string): Promise<Environment> => {
    const task = tasks.get(id);
    if (!task) throw new UsageError(`${file} has no task "${id}"`);
    // What one episode does to its task must not reach the next.
    return environmentOf(await own.open(structuredClone(task)), `${file}, task ${id}`);
  };
  return {
    name: basename(file, extname(file)),
    dataSha256: fingerprint([source, own.tasks]),
    protocol: { partition: "seeded" },
    partition: seededPartition(own.tasks.map(({ id, family = id }) => ({ id, family }))),
    admit({ dialect }) {
      if (dialect === "text") throw new UsageError(`${file} has tools of its own, so its actor needs --dialect tools`);
    },
    start: async () => ({ open, close: async () => {} }),
  };
}

/** What the module gives is checked before it can enter the ledger. */
function environmentOf(own: TaskEnvironment, place: string): Environment {
  check(environmentSchema, own, `${place}, open()`);
  const { instruction, tools, adapter = UNKNOWING } = own;
  const names = tools.map((tool) => tool.function.name);
  const unknown = ({ tool }: Action) => ({
    exit: 1,
    output: `There is no tool "${tool}". The tools are ${names.join(", ")}.`,
  });
  return {
    instruction,
    tools,
    adapter,
    async act(action) {
      const receipt = names.includes(action.tool) ? await own.act(action) : unknown(action);
      return { ...check(receiptSchema, receipt, `${place}, act()`), partial: false };
    },
    score: async () => check(scoreSchema, await own.score(), `${place}, score()`),
    close: async () => own.close?.(),
  };
}
