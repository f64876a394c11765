import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { lexer } from "marked";
import { expect, test } from "vitest";
import { citedFor, readClaims, readPlan, writePlan } from "../../src/loop/formats.js";
import { replay, UNTRIED, weigh } from "../../src/loop/issues.js";
import { notePlan } from "../../src/loop/notes.js";
import { instructionOf } from "../../src/loop/prompts.js";
import { readSpec } from "../../src/loop/spec.js";
import { bestOf, reasonToStop } from "../../src/loop/stop.js";
import { folderWith } from "../bench/support.js";
import { scratch } from "../support/cli.js";

const specOf = (text) => readSpec(join(folderWith({ "SPEC.md": text }), "SPEC.md"));

test("all that a specification says is a requirement, unless check boxes say which parts are", () => {
  const text =
    "# T\n\nIt is fast.\n\nIt can:\n\n1. add\n   - twice\n2. list\n\n```\n- code\n```\n\n| a | b |\n|-|-|\n| x | y |\n";
  expect(specOf(text).requirements).toEqual(["It is fast.", "add\n- twice", "list", "x | y"]);
  expect(specOf(`\ufeff${text.replaceAll("\n", "\r\n")}`)).toEqual(specOf(text));
  expect(specOf(`${text}\n- [ ] one\n- [x] two\n- not this\n`).requirements).toEqual(["one", "two"]);
  expect(specOf("It has this form:\n\n    f(x) = 1\n").requirements).toEqual(["It has this form:"]);
  expect(() => specOf("- a\n".repeat(201))).toThrow(/more than 200 requirements/);
  expect(() => specOf("a".repeat(50_000))).toThrow(/more than 48 KiB/);
});

test("a plan and a report are read however a model dresses their lines", () => {
  const words = fc.stringMatching(/^[a-z][a-z ]{0,20}[a-z]$/);
  const some = (most) => fc.uniqueArray(words, { minLength: 1, maxLength: most });
  const dress = fc.constantFrom("$&", "- $&", "1. **$&:**", "  `$&`", "### $&:");
  const property = fc.property(
    fc.record({ priorities: some(3), keep: some(3), accept: some(3) }),
    dress,
    (plan, form) => {
      const dressed = (text) => `Here it is.\r\n${text.replace(/^[A-Z]+/gm, form).replaceAll("\n", "\r\n")}\nDONE`;
      expect(readPlan([dressed(writePlan(plan)), "Bye."])).toEqual(plan);
      expect(
        readClaims(["PASS R2", dressed(`PASS R1, R3\nFAIL R2 (blocker): ${plan.keep[0]}\nPASS R9`)], 3),
      ).toMatchObject([
        { requirement: 1, passes: true },
        { requirement: 2, passes: false, severity: "blocker", note: plan.keep[0] },
        { requirement: 3, passes: true },
      ]);
    },
  );
  fc.assert(property, { seed: 1 });
  expect([readPlan(["Nothing TODO here"]), readClaims(["I would PASS R1", "PASSED R1", "PASS R0"], 3)]).toEqual([
    null,
    null,
  ]);
  expect(readPlan(["TODO a\nTODO b\nTODO c\nTODO d"]).priorities).toEqual(["a", "b", "c"]);
});

test("a claim cites the latest command that names its requirement", () => {
  const ran = ["a # R1", "# R1, R2\nb", "c # R12 3 times", "echo R1"].map((command) => ({ command, exit: 0 }));
  expect([1, 2, 3, 12].map((number) => citedFor(number, ran))).toEqual([ran[1], ran[1], undefined, ran[2]]);
});

test("a fault that only QA sees keeps an issue reopened until QA shows it gone", async () => {
  const passing = async () => ({ result: "passed", output: "" });
  const claim = { requirement: 1, passes: false, severity: "minor", note: "wrong for 0" };
  const disputed = await weigh({ ...UNTRIED, state: "closed", check: "old" }, claim, [], passing);
  expect(await replay(disputed, passing)).toMatchObject({ state: "reopened", note: "wrong for 0" });
  const ran = [{ command: "new # R1", exit: 0 }];
  expect(await weigh(disputed, { ...claim, passes: true }, ran, passing)).toMatchObject({
    state: "closed",
    check: "old",
  });
});

test("mending one thing by breaking another stalls, and the best commit is the latest of the most verified", () => {
  const snapshots = ["x--", "-xx", "x--", "-xx", "x--"].map((marks, index) => ({
    loop: index + 1,
    issues: [...marks].map((mark) => ({ state: mark === "x" ? "closed" : "open" })),
  }));
  const after = (loops) =>
    reasonToStop({ snapshots: snapshots.slice(0, loops), tokens: 0 }, { loops: 9, patience: 3, tokens: 1 });
  expect([after(4), after(5), bestOf(snapshots).loop]).toEqual([null, "stalled", 4]);
});

test("a NUL in a check's output does not reach a host's arguments", () => {
  const subject = { spec: "- a", requirements: ["a"], file: null };
  const state = { issues: [{ ...UNTRIED, note: "x\0y" }], plan: null };
  expect(instructionOf("{{issues}}", subject, state, [])).toContain("x\ufffdy");
});

test("a model's words stay text in Markdown and in a terminal", () => {
  const notes = scratch();
  const text = fc.string({ unit: fc.constantFrom("```", "~~~", "\n", "\r", "<script>", "# ", "\x1b[2J", "![](x)") });
  const property = fc.property(text, (priority) => {
    notePlan({ notes }, 1, { priorities: [priority], keep: [], accept: [] }, true);
    const page = readFileSync(join(notes, "001/plan.md"), "utf8");
    expect(lexer(page).flatMap(({ type }) => (type === "space" ? [] : type))).toEqual(["heading", "code"]);
    expect(page).not.toContain("\x1b");
  });
  fc.assert(property, { seed: 1 });
});
