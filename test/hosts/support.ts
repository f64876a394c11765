import { join } from "node:path";
import { expect, vi } from "vitest";
import { textOf } from "../../src/actor/content.js";
import { writeAggregate } from "../../src/evidence/aggregate.js";
import { verify } from "../../src/evidence/verify.js";
import { run } from "../../src/run/run.js";
import { calling } from "../proxy/support.js";
import { scratch } from "../support/cli.js";
import { additions, ledgerOf, RIGHT, WRONG } from "../support/coder.js";
import { startServer } from "../support/server.js";

/** Runs a host on tasks that RIGHT solves, in front of a scripted server. */
export async function runHost(host, script, { tasks = 1, controls, ...options } = {}) {
  const dir = scratch();
  vi.stubEnv("XDG_STATE_HOME", dir);
  const server = await startServer(script);
  const out = join(dir, "run");
  const settings = { bench: additions(dir, tasks), split: "all", arms: ["native"], host, out, ...options };
  const { halt } = await run({ base_url: server.url, model: "scripted", ...settings }, controls);
  const { arms } = await writeAggregate(out);
  expect((await verify(out)).faults).toEqual([]);
  const events = (type, arm) => ledgerOf(out).filter((event) => event.type === type && (!arm || event.arm === arm));
  return { halt, arms, server, events, out };
}

/** A scripted actor for any host's tools. Its first answer to task 1 is wrong. */
export function coder({ messages, tools = [] }) {
  const find = (pattern) => tools.map((tool) => tool.function).find(({ name }) => pattern.test(name));
  const [shell, writer] = [find(/^(sh|bash|exec_command|run_shell_command)$/), find(/^write(_file)?$/)];
  if (!shell) return "Done.";
  const use = ({ name, parameters }, ...values) => ({
    tool: name,
    args: Object.fromEntries(parameters.required.map((key, at) => [key, values[at]])),
  });
  const task = messages.flatMap(({ role, content }) => (role === "user" ? [textOf(content)] : [])).join("\n");
  const check = use(shell, "python check.py", "Check");
  const write = (code) => {
    const path = /Solve this task in (\S+),/.exec(task)[1];
    const action = writer ? use(writer, path, code) : use(shell, `cat > solution.py <<'EOF'\n${code}EOF`);
    return calling(action, shell.parameters.properties.then && [check, { tool: "done" }]);
  };
  const latest = messages.findLast(({ tool_calls }) => tool_calls)?.tool_calls[0].function.arguments;
  if (textOf(messages.at(-1).content).includes("Failed:")) return write(RIGHT);
  if (!latest) return write(task.includes("This is task 1.") ? WRONG : RIGHT);
  return latest.includes("check.py") ? "Done." : calling(check);
}
