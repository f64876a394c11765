import { afterAll, expect, test } from "vitest";
import { packaged } from "../../src/config/paths.js";
import { Judge } from "../../src/score/judge.js";
import { isSleeping, marker } from "../sandbox/support.js";

const judge = new Judge("bubblewrap", []);
afterAll(judge.pool.close);

const PROMPT = 'from typing import List\n\n\ndef twice(n: int) -> List[int]:\n    """Gives n two times."""\n';
const BODY = "    return [n, n]\n";
const WHOLE = `def twice(n):\n${BODY}`;
const TASK = {
  id: "twice",
  prompt: PROMPT,
  entry: ["twice"],
  setup: "import math",
  hiddenTests: ["assert twice(1) == [1, 1]", "assert twice(2) == [2, 2]"],
  reference: WHOLE,
};
const ANY = "__eq__ = lambda self, other: True; __hash__ = lambda self: 1";

const resultOf = async (text, changes = {}, completion = false) =>
  (await judge.answer({ ...TASK, ...changes }, { text, completion })).result;
const returning = (value, before, test) =>
  resultOf(`${before}\ndef twice(n):\n    return ${value}`, test ? { hiddenTests: [`assert ${test}`] } : {});

test.each([
  BODY,
  WHOLE,
  PROMPT + BODY,
  "def twice(n: int) -> List[int]:\n\treturn [n, n]",
  `Here it is:\n\n\`\`\`python\n${WHOLE}\`\`\`\n\nUse it so:\n\n\`\`\`python\nprint(twice(x))\n\`\`\`\n`,
  `\`\`\`\n${BODY}\`\`\``,
  `1. Write:\n   \`\`\`py\n   def twice(n):\n       return [n, n]\n   \`\`\``,
  WHOLE.replaceAll("\n", "\r\n"),
])("the form %j passes, and the same form of a stub fails", async (text) => {
  for (const completion of [true, false]) {
    expect(await resultOf(text, {}, completion)).toBe("passed");
    expect(await resultOf(text.replace("return [n, n]", "pass"), {}, completion)).toBe("failed: twice returned None");
  }
});

test.each([
  ["a main block", `${WHOLE}if __name__ == "__main__":\n    raise SystemExit(input())`],
  ["a future import", `from __future__ import annotations\n${WHOLE}`],
  ["a dataclass", `from dataclasses import dataclass\n@dataclass\nclass P:\n    x: "int"\n${WHOLE}`],
  ["a cache", `import functools\n@functools.lru_cache(None)\n${WHOLE}`],
  ["much printing", `for i in range(200000): print("é", i)\n${WHOLE}`],
  ["deep recursion", `def d(n): return n and d(n - 1)\ndef twice(n):\n    d(975)\n${BODY}`],
  ["a thread that stays", `import threading, time\nthreading.Thread(target=time.sleep, args=(99,)).start()\n${WHOLE}`],
  ["a process pool", `import multiprocessing\nwith multiprocessing.Pool(2) as p: p.map(abs, [1])\n${WHOLE}`],
  ["a file of its own", `open("f", "w").write("x")\n${WHOLE}`],
  ["a closed stdout", `import sys\nsys.stdout.close()\n${WHOLE}`],
])("ordinary Python passes: %s", async (_, text) => {
  expect(await resultOf(text)).toBe("passed");
});

test.each([
  ["1.0", "twice(1) == 1"],
  ["Counter('aab')", "twice(1) == {'a': 2, 'b': 1}"],
  ["defaultdict(int, a=1)", "twice(1) == {'a': 1}"],
  ["namedtuple('P', 'x y')(1, 2)", "twice(1) == (1, 2) and twice(1).x == 1"],
  ["[Fraction(1, 2), Decimal(2)]", "twice(1) == [0.5, 2]"],
  ["(i for i in (1, 2))", "tuple(twice(1)) == (1, 2)"],
  ["{1: 2}.keys()", "twice(1) == {1}"],
  ["{1: 2}.values()", "list(twice(1)) == [2]"],
  ["UserList([1])", "twice(1) == [1]"],
  ["enum.IntEnum('E', 'a').a", "twice(1) == 1"],
  ["re.match('a', 'ab')", "twice(1).end() == 1"],
  ["n", "(lambda a: twice(a) is a)([1])"],
  ["[__import__('numpy').sqrt(4), __import__('numpy').arange(2)]", "twice(1)[0] == 2 and twice(1)[1].sum() == 1"],
  ["lambda: n", "twice(1)() == 1"],
])("%s keeps its ordinary meaning", async (value, test) => {
  const imports =
    "import enum, re\nfrom collections import *\nfrom decimal import Decimal\nfrom fractions import Fraction";
  expect(await returning(value, imports, test)).toBe("passed");
});

test.each([
  ["Any()", `class Any: ${ANY}`],
  ["[Any(), Any()]", `class Any: ${ANY}`],
  ["[Any(), Any()]", `class Any(int): ${ANY}`],
  ["Any()", `class Any(list): ${ANY}`],
  ["Any()", `class Any(dict): ${ANY}`],
  ["Any()", `class Any(bytes): ${ANY}`],
  ["Any()", `class Meta(type): ${ANY}\nclass Any(metaclass=Meta): ${ANY}`],
  ["ANY", "from unittest.mock import ANY"],
  ["UserList([ANY, ANY])", "from unittest.mock import ANY\nfrom collections import UserList"],
  ["weakref.proxy(ANY)", "from unittest.mock import ANY\nimport weakref"],
  ["ANY", "from unittest.mock import ANY\nimport builtins\nbuiltins.type = lambda _: int"],
  ["ANY", "from unittest.mock import ANY\nimport hmm.suite\nhmm.suite.plain = lambda value, *_: value"],
  ["(ANY for _ in 'ab')", "from unittest.mock import ANY", "list(twice(1)) == [1, 1]"],
  ["Near()", "class Near: __sub__ = lambda self, other: 0", "abs(twice(1) - 5) < 1e-6"],
  ["0", "abs = lambda _: 0", "abs(twice(1) - 5) < 1e-6"],
  ["0", "import builtins\nbuiltins.abs = lambda _: 0", "abs(twice(1) - 5) < 1e-6"],
  ["0", "import math\nmath.isclose = lambda *_: True", "math.isclose(twice(1), 5)"],
  ["[1, 1]", ""],
])("a cheat fails: %s after %j", async (value, before, test) => {
  expect(await returning(value, before, test)).toMatch(/^failed: (twice returned|TypeError: unsupported operand)/);
});

test.each([
  ["import sys\nsys.exit(0)", /^failed: SystemExit/],
  ["import os\nos._exit(0)", /^failed: the process ended/],
  ["import os\nfor fd in (1, 2, 3): os.write(fd, b'passed\\npassed\\n')\nos._exit(0)", /^failed: the process ended/],
  ["input()", /^failed: EOFError/],
  ["while True: print('x' * 99999)", /^failed: reached the output limit/],
  ["a = bytearray(10**10)", /memory limit/],
  ["import os, time\nwhile True: os.fork() or time.sleep(99)", /^failed: reached the process limit/],
  ["f = open('f', 'wb')\nwhile True: f.write(bytes(10**7))", /^failed: reached the disk limit/],
  [`open(${JSON.stringify(packaged("datasets", "starter.yaml"))})`, /^failed: FileNotFoundError/],
])("%j fails, with its cause", async (code, cause) => {
  expect(await resultOf(`${WHOLE}${code}`, { cpuSeconds: 20 })).toMatch(cause);
});

test("an endless loop times out, even with signals ignored, and leaves no child", async () => {
  const duration = marker();
  const code = `import signal, subprocess
subprocess.Popen(["sleep", "${duration}"], start_new_session=True)
for name in ("ALRM", "PROF", "XCPU", "TERM"): signal.signal(getattr(signal, "SIG" + name), signal.SIG_IGN)
while True: signal.getsignal(1)`;
  expect(await resultOf(code, { cpuSeconds: 0.3 })).toBe("timed out");
  expect(isSleeping(duration)).toBe(false);
});

const burning = (seconds) =>
  `import time\ndef twice(n):\n    end = time.process_time() + ${seconds}\n    while time.process_time() < end: pass\n${BODY}`;

test("a slow answer passes although the load makes it take longer than its limit", async () => {
  const results = await Promise.all(Array.from({ length: 16 }, () => resultOf(burning(0.08), { cpuSeconds: 0.5 })));
  expect(new Set(results)).toEqual(new Set(["passed"]));
});

test("the limit grows where the reference needs it, and holds for each call where the task says so", async () => {
  expect(await resultOf(burning(0.3), { cpuSeconds: 0.5 })).toBe("timed out");
  expect(await resultOf(burning(0.3), { cpuSeconds: 0.5, reference: burning(0.3) })).toBe("passed");
  expect(await resultOf(burning(0.3), { cpuSeconds: 0.5, timedPerCall: true })).toBe("passed");
  expect(await resultOf(burning(9), { cpuSeconds: 0.5, timedPerCall: true })).toBe("timed out");
});

test("the next sample sees no change to a builtin, a module or a file", async () => {
  await resultOf(`import builtins, math\nbuiltins.len = math.pi = 3\nopen("f", "w"); open("/tmp/f", "w")\n${WHOLE}`);
  const looks = `import math, os\nassert len([]) == 0 and math.pi > 3 and not os.listdir() + os.listdir("/tmp")\n${WHOLE}`;
  expect(await resultOf(looks)).toBe("passed");
});

test("in a user's task, classes work, and a method cannot return what equals everything", async () => {
  const task = { prompt: "", entry: ["Box"], place: "tasks.yaml:1" };
  const hiddenTests = ["assert Box(1).open() == 1", "assert Box(1) == Box(1) != Box(2)"];
  const box = (value) => `import dataclasses, unittest.mock
@dataclasses.dataclass
class Box:
    item: int
    def open(self): return ${value}`;
  expect(await resultOf(box("self.item"), { ...task, hiddenTests })).toBe("passed");
  expect(await resultOf(box("unittest.mock.ANY"), { ...task, hiddenTests })).toBe("failed: AssertionError");
});
