import { UsageError } from "../config/errors.js";
import { brief } from "../config/objects.js";
import { readJsonLines } from "../score/jsonl.js";
import type { Answer, PythonTask } from "../score/types.js";

export interface Sample {
  /** The row as it was written. */
  readonly text: string;
  readonly task: PythonTask;
  readonly answer: Answer;
}

export async function* readSamples(file: string, name: string, tasks: readonly PythonTask[]): AsyncGenerator<Sample> {
  const find = finder(tasks);
  for await (const { place, text, data } of readJsonLines(file)) {
    const fields = Object.fromEntries(Object.entries(data).map(([key, value]) => [key.trim().toLowerCase(), value]));
    const { task_id: id, solution, completion } = fields;
    if (typeof id !== "string" && typeof id !== "number") throw new UsageError(`${place}: "task_id" is missing`);
    const task = find(String(id));
    if (!task) throw new UsageError(`${place}: ${name} has no task ${brief(id)}; its ids are like "${tasks[0]?.id}"`);
    const code = solution ?? completion;
    if (typeof code !== "string") {
      const found = code === undefined ? "neither" : brief(code);
      throw new UsageError(`${place}: expected "completion" or "solution" with a string, and found ${found}`);
    }
    yield { text, task, answer: { text: code, completion: typeof solution !== "string" } };
  }
}

/** Finds a task by its id or, where that leaves no doubt, by the id in another case or the number after its slash. */
function finder(tasks: readonly PythonTask[]): (id: string) => PythonTask | undefined {
  const exact = new Map(tasks.map((task) => [task.id, task]));
  const loose = new Map<string, PythonTask | undefined>();
  for (const task of tasks) {
    for (const key of new Set([task.id.toLowerCase(), task.id.toLowerCase().replace(/^.*\/(?=\d+$)/, "")])) {
      loose.set(key, loose.has(key) ? undefined : task);
    }
  }
  return (id) => exact.get(id) ?? loose.get(id.trim().toLowerCase());
}
