import { describe, expect, test } from "vitest";
import { MODES } from "../sandbox/support.js";
import { episode } from "./support.js";

const RIGHT = "def backwards(text):\n    return text[::-1]\n";
const FAILED = "Failed: assert backwards('stone') == 'enots'\n";
const EXITED = "Failed: solution.py ended the process before the tests finished.";
const open = (mode) => episode("starter", "starter/backwards", mode);

describe.each(MODES)("with --sandbox %s", (mode) => {
  test("a right answer is written, passes the check and scores in full", async () => {
    const { instruction, write, check, score } = await open(mode);
    expect(instruction).toBe("Write a Python function to reverse a string.\nassert backwards('stone') == 'enots'");
    expect(await write(RIGHT, "./solution.py")).toEqual({ exit: 0, output: "Wrote solution.py", partial: false });
    expect(await check()).toEqual({ exit: 0, output: "Passed.", partial: false });
    expect(await score()).toEqual({ passed: 4, total: 4 });
  });

  test("the check says what went wrong, in the same words from a warm interpreter and a new one", async () => {
    const { write, check, run } = await open(mode);
    expect((await check()).output).toBe("Failed: There is no solution.py.");
    for (const [code, output] of [
      ["def backwards(t): return t", `${FAILED}backwards returned 'stone'`],
      ["def backwards(t): return reversed(t)", `${FAILED}backwards returned <generator object reversed>`],
      ["def backwards(t):\n    return x", `${FAILED}NameError: name 'x' is not defined\nsolution.py line 2: return x`],
      ["def other(t): pass", "Failed: solution.py does not define backwards."],
      ["x = 1\nx = = 2", "Failed: SyntaxError: invalid syntax\nsolution.py line 2: x = = 2"],
      ["import os\nos._exit(0)", EXITED],
      ["import os\nprint('Passed.')\nos.kill(os.getpid(), 9)", `Passed.\n${EXITED}`],
      ["import os\nos.closerange(0, 64)\ndef backwards(t): return t[::-1]", EXITED],
      ["import os\nos.close(1)\nif os.fork(): os.wait()", "Failed: solution.py does not define backwards."],
    ]) {
      await write(code);
      expect(await check()).toEqual({ exit: 1, output, partial: false });
      expect(await run("true && python3 check.py")).toEqual({ exit: 1, output, partial: false });
    }
  });

  test("solution.py as a link out of the workspace is not read", async () => {
    const { run, write, score } = await open(mode);
    await write(RIGHT);
    await run("mv solution.py $TMPDIR && ln -s $TMPDIR/solution.py");
    expect((await score()).passed).toBe(0);
  });
});

test("the visible value, or an edited check.py, passes the check and not the hidden tests", async () => {
  const { write, check, score } = await open();
  await write("def backwards(text): return 'enots'");
  expect((await check()).exit).toBe(0);
  await write("print('fine')", "check.py");
  expect(await check()).toMatchObject({ exit: 0, output: "fine" });
  expect(await score()).toEqual({ passed: 1, total: 4 });
});

test("a solution may import a file beside it, in the check and in the score", async () => {
  const { write, check, score } = await open();
  await write(RIGHT, "helper.py");
  await write("from helper import backwards");
  expect([(await check()).exit, (await score()).passed]).toEqual([0, 4]);
});

test("an endless loop in the check ends at the scorer's limit", async () => {
  const { write, check } = await open();
  await write("while True: pass");
  expect(await check()).toEqual({ exit: null, output: "Stopped at the time limit (3 s of CPU).", partial: false });
});

test("an episode finds neither hidden tests nor an earlier episode, in its files or in its memory", async () => {
  const first = await open();
  await first.write(`${RIGHT}print("earlier-" + "output") # earlier-source`);
  await first.check();
  await first.score();
  await first.close();
  const { act, adapter } = await first.stage.open("starter/backwards");
  const content = `import ctypes, os, re
print(sorted(os.listdir()))
spans = [[int(n, 16) for n in line.split()[0].split("-")] for line in open("/proc/self/maps") if " rw-p " in line]
memory = b"".join(ctypes.string_at(start, end - start) for start, end in spans)
print([bool(re.search(text, memory)) for text in (rb"e[n]ots", rb"c [b] a", rb"earlier-[s]ource", rb"earlier-[o]utput")])`;
  await act({ tool: "write_file", args: { path: "solution.py", content } });
  expect((await act(adapter.check)).output).toContain("['check.py', 'solution.py']\n[True, False, False, False]");
});

test("only the check itself counts as the check, and wrong actions get a failed receipt", async () => {
  const { adapter, act } = await open();
  const kindOf = (command) => adapter.effectOf({ tool: "run", args: { command } }).kind;
  for (const command of ["python check.py", " python3  ./check.py\n", "python -u /workspace/check.py 2>&1"]) {
    expect(kindOf(command)).toBe("check");
  }
  for (const command of ["python check.py; true", "python check.py | cat", "python\ncheck.py", "python check.py > x"]) {
    expect(kindOf(command)).toBe("other");
  }
  expect(adapter.effectOf({ tool: "write_file", args: { path: "/workspace/a/../b.py" } }).path).toBe("b.py");
  expect(await act({ tool: "edit", args: {} })).toMatchObject({ exit: 1, output: expect.stringContaining('"edit"') });
  expect((await act({ tool: "write_file", args: { path: "a" } })).output).toContain('"content"');
});
