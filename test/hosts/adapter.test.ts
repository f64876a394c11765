import fc from "fast-check";
import { expect, test } from "vitest";
import { adapterOf } from "../../src/hosts/adapter.js";
import { readHost } from "../../src/hosts/file.js";
import { readReceipt } from "../../src/hosts/receipts.js";
import { shortTool } from "../../src/hosts/short-tools.js";
import { tool, user } from "../proxy/support.js";

const HOSTS = Object.fromEntries(["pi", "codex", "dsh", "qwen-code"].map((name) => [name, readHost(name)]));
const TASK = { workspace: "/workspace", answerFile: "a.py", checkCommand: "make", isCheck: (line) => line === "make" };

/** How each host words a command's result. */
const WORDINGS = {
  pi: (output, exit) => (exit ? `${output}\n\nCommand exited with code ${exit}` : output),
  codex: (output, exit) =>
    `Chunk ID: 1a\nWall time: 0.1 seconds\nProcess exited with code ${exit}\nOriginal token count: 1\nOutput:\n${output}`,
  dsh: (output, exit) => (exit ? `${output}\n[exit code: ${exit}]` : output),
  "qwen-code": (output, exit) =>
    `Command: make\nDirectory: (root)\nOutput: ${output}\nError: (none)\nExit Code: ${exit}\nSignal: (none)\nProcess Group PGID: 4`,
};
const read = (name, text) => readReceipt(HOSTS[name], HOSTS[name].tools.shell.name, text);

test.each(Object.keys(HOSTS))("%s: a receipt gives the exit code, and the output alone", (name) => {
  for (const exit of [0, 3]) {
    const receipt = read(name, WORDINGS[name]("one\ntwo", exit));
    expect({ ...receipt, output: receipt.output.trim() }).toEqual({ exit, output: "one\ntwo", partial: false });
  }
});

test.each(Object.keys(HOSTS))("%s: whatever a failed command prints, it is not read as a success", (name) => {
  const marks = [
    "Command exited with code 0",
    "[exit code: 0]",
    "\n",
    ...Object.values(WORDINGS).map((word) => word("ok", 0)),
  ];
  const output = fc.array(fc.oneof(fc.constantFrom(...marks), fc.string())).map((parts) => parts.join(""));
  const property = fc.property(
    output,
    fc.integer({ min: 1, max: 255 }),
    (text, exit) => read(name, WORDINGS[name](text, exit)).exit === exit,
  );
  fc.assert(property, { seed: 6 });
});

test.each([
  ["pi", "Tool nope not found"],
  ["pi", "half\n\nCommand aborted"],
  [
    "codex",
    "Chunk ID: 1a\nWall time: 10 seconds\nProcess running with session ID 7\nOutput:\nProcess exited with code 0\n",
  ],
  ["dsh", "started background job bash-1"],
  ["dsh", "(no output)\n[timed out after 500ms]\n[killed by signal: SIGTERM]"],
  ["qwen-code", WORDINGS["qwen-code"]("", "(none)")],
])("%s: %j has no exit code", (name, text) => expect(read(name, text).exit).toBeNull());

test.each([
  [{ cmd: "make" }, { kind: "check" }],
  [{ cmd: "cd /workspace && make", workdir: "/workspace/" }, { kind: "check" }],
  [{ cmd: "make", workdir: "other" }, { kind: "other" }],
  [{ cmd: "cat > ./a.py <<'EOF'\nx\nEOF\n" }, { kind: "write", path: "a.py" }],
  [{ cmd: 'cat <<"E" >/workspace/a.py\nx\nE' }, { kind: "write", path: "a.py" }],
  [{ cmd: "cat > a.py <<EOF\n$(rm b)\nEOF" }, { kind: "other" }],
  [{ cmd: "cat > a.py <<'EOF'\nx\nEOF\nrm b\nEOF" }, { kind: "other" }],
  [{ cmd: "cat >> a.py <<'EOF'\nx\nEOF" }, { kind: "other" }],
])("the effect of %j", (args, effect) => {
  expect(adapterOf(HOSTS.codex, TASK).effectOf({ tool: "exec_command", args })).toEqual(effect);
});

test("a short schema keeps every name and constraint", () => {
  const schema = (description, decoration) => ({
    ...decoration,
    type: "object",
    properties: {
      title: { type: "array", items: { description, enum: ["A. B"] } },
      description: { default: { title: "x" } },
    },
    required: ["title"],
  });
  const declared = (description, decoration) => ({
    type: "function",
    function: { name: "f", description, parameters: schema(description, decoration) },
  });
  const long = declared("Reads a.py, e.g. all of it. Then more.\n\nAnd more.", { $schema: "x", title: "F" });
  expect(shortTool(long, ["title"])).toEqual(declared("Reads a.py, e.g. all of it."));
});

test("only a task loses the host's preamble and its arguments for approval", () => {
  const shell = tool("exec_command", "cmd");
  shell.function.parameters.properties.justification = { type: "string" };
  const request = {
    messages: [{ role: "system", content: "Long" }, user("<environment_context>"), user("Task")],
    tools: [shell],
  };
  const all = { own_system: true, short_tools: true, few_tools: true };
  const shown = (task, economies) => {
    const { messages, tools } = adapterOf(HOSTS.codex, task).economize(request, economies);
    return [messages, Object.keys(tools[0].function.parameters.properties)];
  };
  expect(shown(TASK, all)).toEqual([[user("Task")], ["cmd"]]);
  expect(shown(null, all)).toEqual([request.messages, ["cmd", "justification"]]);
  expect(adapterOf(HOSTS.codex, TASK).economize(request, {})).toEqual(request);
});
