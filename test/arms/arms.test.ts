import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { run } from "../../src/run/run.js";
import { scratch } from "../support/cli.js";
import { additions, CHECK, coder, DONE, ledgerOf, RIGHT, shell, WRONG, write } from "../support/coder.js";
import { startServer } from "../support/server.js";

/** One episode against a server that gives `replies` in order, or asks a function. */
async function episode(arm, replies, options = {}) {
  const dir = scratch();
  const server = await startServer(Array.isArray(replies) ? (_, call) => replies[call - 1] : replies);
  const own = join(dir, arm.includes("export") ? "own.mjs" : "own.yaml");
  if (/\s/.test(arm)) writeFileSync(own, arm);
  const out = join(dir, "run");
  const arms = [/\s/.test(arm) ? own : arm];
  await run({ bench: additions(dir), split: "all", arms, base_url: server.url, out, ...options });
  const events = ledgerOf(out);
  const all = (type) => events.filter((event) => event.type === type);
  const [{ outcome, score }] = all("end");
  return { all, events, outcome, solved: score.passed === score.total, requests: server.requests };
}

const block = (code) => `\`\`\`python\n${code}\`\`\``;
const wrong = (n) => `def add(a, b):\n    return -${n}\n`;

describe("on a task that is solved at once", () => {
  test.each([
    ["native", 3, 0, 0],
    ["compact", 3, 0, 0],
    ["lean", 3, 0, 0],
    ["cot-only", 3, 0, 0],
    ["chisel", 1, 2, 0],
    ["single-use", 2, 1, 0],
    ["callback-retained", 3, 0, 2],
    ["fused", 1, 0, 2],
  ])("%s makes %i calls, %i substitutions and %i supplied steps", async (arm, calls, substitutions, supplied) => {
    const { all, outcome, solved, requests } = await episode(arm, coder);
    expect({ outcome, solved }).toEqual({ outcome: "done", solved: true });
    expect([requests.length, all("certificate").length, all("supplied").length]).toEqual([
      calls,
      substitutions,
      supplied,
    ]);
    expect(all("receipt").map(({ effect }) => effect)).toEqual(["write", "check"]);
  });

  test("direct makes one call, without tools", async () => {
    const { solved, requests } = await episode("direct", [block(RIGHT)]);
    expect([solved, requests.length, requests[0].tools]).toEqual([true, 1, undefined]);
  });

  test.each(["tools", "text"])(
    "the first request of cot-only is that of chisel, in the %s dialect",
    async (dialect) => {
      const first = async (arm) => JSON.stringify((await episode(arm, ["DONE"], { dialect })).requests[0]);
      expect(await first("cot-only")).toBe(await first("chisel"));
    },
  );
});

describe("chisel", () => {
  test("records a substitution before its action, and certifies it after the receipt", async () => {
    const { events } = await episode("chisel", coder);
    expect(events.map(({ type }) => type).join(" ")).toBe(
      "start call reply decision graph receipt substitution receipt certificate substitution certificate end",
    );
  });

  test("falls back when the check fails, repairs from a fresh context, and reuses again", async () => {
    const { all, solved, requests } = await episode("chisel", [
      write(WRONG, [CHECK, DONE]),
      write(RIGHT, [CHECK, DONE]),
    ]);
    expect([solved, all("certificate").length, all("fallback")[0].reason]).toEqual([true, 3, "guard_false"]);
    expect(all("call").map(({ purpose }) => purpose)).toEqual(["act", "repair"]);
    expect(requests[1].messages.map(({ role }) => role)).toEqual(["system", "user"]);
    expect(requests[1].messages[1].content).toMatch(/task 0[\s\S]*a - b[\s\S]*add\(0, 1\)/);
  });

  test("takes the branch whose guard is true", async () => {
    const mend = {
      tool: "write_file",
      args: { path: "solution.py", content: RIGHT },
      if: { exit: 0, not: true },
      after: 0,
    };
    const { all, solved, requests } = await episode("chisel", [write(WRONG, [CHECK, DONE, mend, CHECK, DONE])]);
    expect([solved, requests.length]).toEqual([true, 1]);
    expect(all("certificate").map(({ node }) => node)).toEqual([0, 2, 3, 4]);
  });

  const fork = [{ tool: "run", args: { command: "ls" } }, { ...CHECK, after: -1 }, DONE];

  test("asks a metered selector between two eligible nodes", async () => {
    const { all } = await episode("chisel", [write(RIGHT, fork), "2"]);
    expect(all("call").map(({ purpose }) => purpose)).toEqual(["act", "select"]);
    expect(all("substitution")).toMatchObject([
      { node: 1, selector: 2 },
      { node: 2, selector: null },
    ]);
  });

  test.each(["0", "3", "1 or 2", "hard to say"])("asks the actor when the selector says %j", async (answer) => {
    const { all } = await episode("chisel", [write(RIGHT, fork), answer, "Done."]);
    expect([all("substitution").length, all("fallback")[0].reason]).toEqual([0, "abstained"]);
  });

  test("runs the root of a malformed graph, and counts the graph", async () => {
    const { all, solved } = await episode("chisel", [write(RIGHT, [{ tool: "deploy" }]), "Done."]);
    expect([solved, all("graph_dropped")[0].reason, all("substitution").length]).toEqual([true, "unknown_tool", 0]);
  });

  test("works in the text dialect, where a stop string ends the plan unless the actor may think", async () => {
    const reply = `${block(RIGHT)}\nCHECK\nDONE\n\nAnd now a long explanation.`;
    const actor = join(scratch(), "plain.yaml");
    writeFileSync(actor, "thinks: false\n");
    const [plain, thinking] = [
      await episode("chisel", [reply], { dialect: "text", actor }),
      await episode("chisel", [reply], { dialect: "text" }),
    ];
    for (const { all, solved } of [plain, thinking]) expect([solved, all("certificate").length]).toEqual([true, 2]);
    expect([plain.requests[0].stop.length, thinking.requests[0].stop]).toEqual([1, undefined]);
  });
});

describe("the economies", () => {
  const history = [
    { ...write(WRONG), content: "Let me think aloud.", reasoning: "secretly" },
    shell("echo first"),
    write(RIGHT),
    shell("seq 5000"),
    "Done.",
  ];

  test("are off under native, which sends the whole history", async () => {
    const sent = JSON.stringify((await episode("native", history)).requests.at(-1).messages);
    for (const text of ["think aloud", "secretly", "a - b", "echo first", "\\n1200\\n"]) expect(sent).toContain(text);
  });

  test("keep the task, the latest write, and the head and tail of the latest receipt", async () => {
    const { requests } = await episode("cot-only", history);
    expect(JSON.stringify(requests[1].messages)).not.toMatch(/think aloud|secretly/);
    const { messages } = requests.at(-1);
    expect(messages.map(({ role }) => role).join(" ")).toBe("system user assistant tool assistant tool");
    expect(messages[2].tool_calls[0].function.arguments).toContain("a + b");
    expect(messages[5].content).toMatch(/^1\n2\n[\s\S]*characters cut[\s\S]*5000$/);
  });

  test("never show a file as it was before an edit, or forget what was read for the next write", async () => {
    const edits = [write(WRONG), shell("sed -i s/-/*/ solution.py"), shell(CHECK.args.command), "Done."];
    const afterEdit = JSON.stringify((await episode("cot-only", edits)).requests.at(-1).messages);
    expect(afterEdit).toMatch(/a - b.*sed -i.*Failed/);
    const reads = [shell("echo $((6 * 7))"), shell("ls"), "Done."];
    expect((await episode("cot-only", reads)).requests.at(-1).messages.map(({ content }) => content)).toContain("42");
  });

  test("close on a minimal context, but not if anything may have been written since the check", async () => {
    const closing = (await episode("cot-only", coder)).requests[2];
    expect([closing.tools, closing.messages.length]).toEqual([undefined, 1]);
    const batch = { calls: [...shell(CHECK.args.command).calls, ...shell("touch x").calls] };
    expect((await episode("cot-only", [write(RIGHT), batch, "Done."])).requests[2].tools).toHaveLength(2);
  });

  test("stop when an answer that failed comes again", async () => {
    const { outcome, requests } = await episode("chisel", () => write(WRONG, [CHECK, DONE]));
    expect([outcome, requests.length]).toEqual(["repeated", 2]);
  });

  test("do not take the return to an unchecked answer for a repeat", async () => {
    const { outcome, solved } = await episode("lean", [write(RIGHT), write(WRONG), write(RIGHT), "Done."]);
    expect([outcome, solved]).toEqual(["done", true]);
  });

  test("stop at the repair budget", async () => {
    const arm = "extends: chisel\nstop: {repairs: 1}";
    const { outcome, requests } = await episode(arm, (_, call) => write(wrong(call), [CHECK, DONE]));
    expect([outcome, requests.length]).toEqual(["repair_budget", 2]);
  });

  test("can keep thinking for after a failure", async () => {
    const actor = join(scratch(), "thinker.yaml");
    writeFileSync(actor, "thinking: {on: {enable_thinking: true}, off: {enable_thinking: false}}\n");
    const replies = [write(WRONG, [CHECK, DONE]), write(RIGHT, [CHECK, DONE])];
    const { requests } = await episode("extends: chisel\nthink: after_failure", replies, { actor });
    expect(requests.map((request) => request.enable_thinking)).toEqual([false, true]);
  });
});

describe("the built-in host", () => {
  test("ends a loop at the step limit, and scores what is there", async () => {
    const { outcome, solved, requests } = await episode("native", () => write(RIGHT), { limits: { steps: 4 } });
    expect([outcome, solved, requests.length]).toEqual(["step_limit", true, 4]);
  });

  test("ends at the time limit", async () => {
    expect((await episode("native", () => shell("sleep 0.2"), { limits: { seconds: 0.1 } })).outcome).toBe(
      "time_limit",
    );
  });

  test("answers cut arguments with a tool error, and keeps the history valid JSON", async () => {
    const { requests, all } = await episode("native", [{ calls: [{ name: "run", args: '{"command":' }] }, "Done."]);
    const [said, answered] = requests[1].messages.slice(-2);
    expect(JSON.parse(said.tool_calls[0].function.arguments)).toEqual({ unparsed_arguments: '{"command":' });
    expect([answered.content, all("decision")[0].malformed]).toEqual([expect.stringContaining("Nothing ran"), true]);
  });

  test("reminds a text actor of the syntax, then settles as malformed", async () => {
    const { outcome, requests } = await episode("native", () => "Hello!", { dialect: "text" });
    expect([outcome, requests.length]).toEqual(["malformed", 3]);
    expect(requests[1].messages.at(-1).content).toContain("CHECK");
  });

  test("settles a context overflow after one request", async () => {
    const overflow = { status: 400, error: "This model's maximum context length is 32768 tokens." };
    const { outcome, solved, requests } = await episode("native", [overflow]);
    expect([outcome, solved, requests.length]).toEqual(["overflow", false, 1]);
  });
});

test("a module wraps the arm that it names as its base", async () => {
  const module = `export const base = "chisel";
    export default (arm) => ({ ...arm, next: (request) => arm.next({ ...request, user: "mine" }) });`;
  const { requests, all } = await episode(module, coder);
  expect([requests[0].user, all("certificate").length, all("end")[0].arm]).toEqual(["mine", 2, "own"]);
});

test("the ledger holds no text of the task or the actor", async () => {
  const replies = [
    { calls: [{ name: "zebra", args: {} }] },
    shell("echo zebra", [{ ...DONE, if: { contains: "zebra" } }]),
  ];
  const { events, all } = await episode("chisel", replies);
  expect(all("certificate")).toHaveLength(1);
  expect(JSON.stringify(events)).not.toMatch(/zebra|Write add/);
});

describe("with an actor that takes a grammar", () => {
  function profile(settings = "thinks: false") {
    const file = join(scratch(), "actor.yaml");
    writeFileSync(file, `dialect: text\ngrammar: true\n${settings}\n`);
    return { actor: file };
  }
  const PLAN = `${block(RIGHT)}\nCHECK\nDONE`;

  test("it stands in for the example, in cot-only as in chisel, and native is left as it is", async () => {
    const [chisel, control, native] = await Promise.all(
      ["chisel", "cot-only", "native"].map((arm) => episode(arm, [PLAN, "CHECK", "DONE"], profile())),
    );
    expect(JSON.stringify(control.requests[0])).toBe(JSON.stringify(chisel.requests[0]));
    const shapes = ({ requests }) => requests.map(({ messages, grammar }) => [messages.length, grammar !== undefined]);
    expect(shapes(control)).toEqual([
      [2, true],
      [6, false],
      [2, true],
    ]);
    expect(native.requests.map(({ grammar }) => grammar)).toEqual([undefined, undefined, undefined]);
  });

  test("none is sent to a model that may think, or to a server that was not said to take one", async () => {
    for (const options of [profile("thinks: true"), { dialect: "text" }]) {
      const [{ messages, grammar }] = (await episode("chisel", [PLAN], options)).requests;
      expect([messages.length, grammar]).toEqual([4, undefined]);
    }
  });

  test("a reply that holds no action ends the episode, since it can only have run to the cap", async () => {
    const { outcome, requests } = await episode("chisel", ["```python\n"], profile());
    expect([outcome, requests.length]).toEqual(["malformed", 1]);
  });
});
