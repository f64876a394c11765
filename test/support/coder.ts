// biome-ignore-all lint/suspicious/noThenProperty: `then` is the wire name of a graph
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

export const RIGHT = "def add(a, b):\n    return a + b\n";
export const WRONG = "def add(a, b):\n    return a - b\n";
export const CHECK = { tool: "run", args: { command: "python check.py" } };
export const DONE = { tool: "done" };

export const write = (content, then) => ({
  calls: [{ name: "write_file", args: { path: "solution.py", content, then } }],
});
export const shell = (command, then) => ({ calls: [{ name: "run", args: { command, then } }] });

/** Writes a benchmark of `count` tasks that RIGHT solves, and gives its path. */
export function additions(dir, count = 1) {
  const tasks = Array.from({ length: count }, (_, n) => ({
    id: `add-${n}`,
    family: `family-${n}`,
    prompt: `Write add(a, b). This is task ${n}.`,
    public_tests: [`assert add(${n}, 1) == ${n + 1}`],
    hidden_tests: [`assert add(${n}, 2) == ${n + 2}`],
    reference: RIGHT,
  }));
  const file = join(dir, "additions.yaml");
  writeFileSync(file, JSON.stringify(tasks));
  return file;
}

/** A scripted actor in the tools dialect that reads only its request. On every third task its first answer is wrong. */
export function coder({ messages, tools }) {
  const last = messages.at(-1);
  const then = tools?.[0].function.parameters.properties.then && [CHECK, DONE];
  if (!tools) return "Done.";
  if (/failed|exit code/i.test(last.content)) return write(RIGHT, then);
  if (last.role === "user") return write(/task (\d+)/.exec(last.content)[1] % 3 === 2 ? WRONG : RIGHT, then);
  return messages.at(-2).tool_calls[0].function.name === "write_file" ? shell(CHECK.args.command) : "Done.";
}

/** The whole lines of a run directory's ledger. */
export function ledgerOf(dir) {
  return readdirSync(join(dir, "ledger")).flatMap((file) =>
    readFileSync(join(dir, "ledger", file), "utf8")
      .split("\n")
      .slice(0, -1)
      .map((line) => JSON.parse(line)),
  );
}
