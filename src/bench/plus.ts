import type { PythonTask } from "../score/types.js";

const SAME_SHAPE = "type(out) == type(exp) and (not isinstance(exp, (list, tuple)) or len(out) == len(exp))";

/** Where the released test files and EvalPlus's own evaluator disagree, the evaluator is followed. */
const REPAIRS: readonly (readonly [RegExp, string])[] = [
  // HumanEval/32 swaps two arguments, so that nothing passes.
  [/_poly\(\*candidate\(\*inp\), inp\)/, "abs(_poly(*inp, candidate(*inp)))"],
  // Mbpp/737, 787 and 794 never assert what they work out, so that everything passes.
  [/^ {8}exact_match = exp == \(out is not None\)$/m, "$&\n    assert exact_match"],
  // allclose broadcasts, so that any number would match an expected empty list.
  [/assert (?=np\.allclose)/, `assert ${SAME_SHAPE} and `],
];

/** Two tasks have a second fair reading, which EvalPlus accepts too. `inp` holds the arguments. */
const SECOND_READINGS: Readonly<Record<string, string>> = {
  "Mbpp/558": "sum(abs(inp[0] // 10**k % 10 - inp[1] // 10**k % 10) for k in range(len(str(max(inp)))))",
  "Mbpp/581": "round(inp[0] ** 2 + 2 * inp[0] * ((inp[0] / 2) ** 2 + inp[1] ** 2) ** 0.5)",
};

/** CPU seconds for one call, where the reference is slow. These also start first, so that they do not finish last. */
const SLOW: Readonly<Record<string, number>> = {
  "Mbpp/84": 4,
  "Mbpp/123": 10,
  "Mbpp/255": 30,
  "HumanEval/15": 6,
  "HumanEval/130": 4,
  "HumanEval/139": 10,
};

/** As in EvalPlus. One result of Mbpp/255 alone takes over 1 GiB. */
const MEMORY_BYTES = 4 * 2 ** 30;

/** Where the expected values were too large to store, the tests run the reference beside the answer. */
const AGAINST_REFERENCE = /assertion\((\w+\(\*inp\)), ref_func\(\*inp\), 0\)/;

/** A task graded on the tests of HumanEval+ or MBPP+. As in EvalPlus, each of their many calls is timed alone. */
export function withPlusTests(task: PythonTask, released: string): PythonTask {
  const other = SECOND_READINGS[task.id];
  const test = REPAIRS.reduce((text, [fault, repair]) => text.replace(fault, repair), released)
    .replace(AGAINST_REFERENCE, "__known__(i, out := $1) or assertion(out, ref_func(*inp), 0)")
    .replace(/assertion\((\w+\(\*inp\)), exp, 0\)/, other ? `(out := $1) == ${other} or assertion(out, exp, 0)` : "$&");
  const rehearsed = AGAINST_REFERENCE.test(released);
  return {
    ...task,
    hiddenTests: [test],
    timedPerCall: true,
    rehearsed,
    cpuSeconds: SLOW[task.id],
    memoryBytes: MEMORY_BYTES,
  };
}
