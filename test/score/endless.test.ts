import { afterAll, expect, test } from "vitest";
import { Judge } from "../../src/score/judge.js";

const judge = new Judge("bubblewrap", []);
afterAll(judge.pool.close);

// With this limit, a loop that is not found to be endless outlasts the test.
const TASK = { prompt: "", entry: ["f"], setup: "", hiddenTests: ["f(3)"], reference: null, cpuSeconds: 1000 };
const resultOf = async (body) => {
  const text = `import math, time\ndef f(n):\n${body.replace(/^/gm, "    ")}`;
  return (await judge.answer(TASK, { text, completion: false })).result;
};

test.each([
  "while n > 0:\n    digit = n % 10",
  "while True:\n    if n == 0: break\n    n = n // 2 if n % 2 == 0 else 3 * n + 1",
  "count, found = 0, []\nwhile n:\n    count += 1\n    found.append(math.sqrt(n))",
  "for word in ['ab']:\n    while len(word) > 1:\n        for char in word:\n            word = word.replace('c', char)",
])("a loop that repeats its state times out at once: %j", async (body) => {
  expect(await resultOf(body)).toBe("timed out");
});

test.each([
  "end = time.process_time() + 0.4\nwhile time.process_time() < end:\n    pass",
  "items = iter(range(10**7))\nwhile items:\n    for n in items:\n        n = 0\n        break\n    else:\n        return",
  "for _ in range(5 * 10**6):\n    n = 1\n    while n:\n        n = 0",
  "while n:\n    for _ in range(3 * 10**7):\n        _ = 0\n    n = 0",
  "a = b = []\nwhile len(a) < 10**7:\n    b.append(0)",
  "math.i = 0\nwhile math.i < 5 * 10**6:\n    math.i += 1",
  "i = 0\ndef step():\n    nonlocal i\n    i += 1\n    return i < 5 * 10**6\nwhile step():\n    pass",
  "import signal\nsignal.signal(14, lambda *_: 1 / 0)\nsignal.alarm(1)\ntry:\n    while n:\n        pass\nexcept Exception:\n    pass",
])("a slow loop whose variables only seem to repeat passes: %j", async (body) => {
  expect(await resultOf(body)).toBe("passed");
});
