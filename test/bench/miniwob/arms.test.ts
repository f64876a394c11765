import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { PNG } from "pngjs";
import { describe, expect, test } from "vitest";
import { scratch } from "../../support/cli.js";
import { play, usePages } from "../../support/pages.js";
import { click, plan, surfer, type } from "../../support/surfer.js";

const open = usePages();
const STOP = plan({ tool: "stop", args: {} });
const imagesOf = ({ messages }) => messages.flatMap(({ content }) => content ?? []).filter((part) => part.image_url);
const hasReason = ({ tools }) => "reason" in tools[0].function.parameters.properties;

describe.each(["screenshot", "text"])("with --observe %s", (observe) => {
  test.each([
    ["native", 3, 0],
    ["cot-only", 3, 0],
    ["chisel", 1, 2],
  ])("a login form takes %s %i calls and %i substitutions", async (arm, calls, substitutions) => {
    const { solved, requests, all } = await play(await open("login-user/2", observe), arm, surfer);
    expect([solved, requests.length, all("certificate").length]).toEqual([true, calls, substitutions]);
  });

  test.each([
    ["moves", "click-collapsible/0", /Section/, /Submit/, 0],
    ["changes", "phone-book/0", /">"/, /Loop/, 0],
    ["is covered", "login-user-popup/1", /^input/, /^password/, 0],
    ["stays as it was", "click-checkboxes/0", /^checkbox/, /Submit/, 1],
  ])("a target that %s, in %s", async (_, task, first, second, substitutions) => {
    const listed = await open(task);
    await listed.view();
    const [root, node] = [first, second].map((pattern) => {
      const { id, point } = listed.adapter.page.shown().elements.find(({ text }) => pattern.test(text));
      return click(observe === "text" ? { id } : { x: Math.round(point.x * 3), y: Math.round(point.y * 3) });
    });
    await listed.close();
    const { all, requests } = await play(await open(task, observe), "chisel", [plan(root, node), STOP]);
    expect(all("receipt")[0].exit).toBe(0);
    expect([all("substitution").length, requests.length]).toEqual([substitutions, 2 - substitutions]);
    expect(all("fallback").map(({ reason }) => reason)).toEqual(substitutions ? [] : ["guard_false"]);
  });

  test("the first request of cot-only is that of chisel", async () => {
    const first = async (arm) =>
      JSON.stringify((await play(await open("enter-text/0", observe), arm, [STOP])).requests);
    expect(await first("cot-only")).toBe(await first("chisel"));
  });
});

test("native sees the instruction, its past actions and the current screenshot alone", async () => {
  const { requests } = await play(await open("login-user/0", "screenshot"), "native", surfer);
  expect(requests[2].messages.map(({ role }) => role).join(" ")).toBe("system user assistant tool assistant tool user");
  expect(requests.map((request) => imagesOf(request).length)).toEqual([1, 1, 1]);
  expect(new Set(requests.map((request) => imagesOf(request)[0].image_url.url)).size).toBe(3);
  expect(requests.map(hasReason)).toEqual([true, true, true]);
});

test("the economies list past actions in one message, and ask for a reason only after a failure", async () => {
  const replies = [plan(click({ id: 99 })), plan(type({ id: 1 }, "a")), STOP];
  const { requests, all } = await play(await open("enter-text/0"), "cot-only", replies);
  expect(requests.map(hasReason)).toEqual([false, true, false]);
  expect(all("call").map(({ purpose }) => purpose)).toEqual(["act", "repair", "act"]);
  expect(requests[2].messages.map(({ role }) => role)).toEqual(["system", "user"]);
  expect(requests[2].messages[1].content).toContain(
    'CLICK [99] (There is no element 99.), TYPE [1] "a"\n[1] input = "a"',
  );
});

test("a smaller image takes coordinates in its own pixels", async () => {
  const arm = join(scratch(), "small.yaml");
  writeFileSync(arm, "extends: chisel\ncontext: {image_scale: 2}");
  const { solved, requests } = await play(await open("login-user/0", "screenshot"), arm, surfer);
  const { width, height } = PNG.sync.read(Buffer.from(imagesOf(requests[0])[0].image_url.url.split(",")[1], "base64"));
  expect([solved, requests.length, width, height]).toEqual([true, 1, 320, 420]);
});

test("an actor that points in thousandths is followed, and guarded, where it means", async () => {
  const actor = "qwen-vllm";
  const [name, password, button] = [421, 668, 863].map((y) => ({ x: 300, y }));
  const page = await open("login-user/0", "screenshot");
  const [user, word] = page.instruction.match(/"\w+"/g).map((quoted) => JSON.parse(quoted));
  const form = await play(page, "chisel", [plan(type(name, user), type(password, word), click(button))], { actor });
  expect([form.solved, form.all("certificate").length]).toEqual([true, 2]);
  const popup = await open("login-user-popup/1", "screenshot");
  const { all } = await play(popup, "chisel", [plan(click(name), click(password)), STOP], { actor });
  expect(all("fallback").map(({ reason }) => reason)).toEqual(["guard_false"]);
});

test.each([
  ["native", "step_limit", 15],
  ["cot-only", "repeated", 3],
])("an actor that goes in circles ends under %s with %s", async (arm, expected, calls) => {
  const { outcome, requests } = await play(await open("login-user/0"), arm, () => plan(click({ id: 1 })));
  expect([outcome, requests.length]).toEqual([expected, calls]);
});

test("the limit is on actions, however many a reply brings", async () => {
  const many = () => ({ calls: Array(4).fill({ name: "wait", args: {} }) });
  const { outcome, all } = await play(await open("login-user/0"), "native", many);
  expect([outcome, all("receipt").length]).toEqual(["step_limit", 15]);
});

test("a node does not run after a failure, at a target that the actor never saw, or to give up", async () => {
  const reasons = async (...actions) => {
    const { all } = await play(await open("login-user/0"), "chisel", [plan(...actions), STOP]);
    expect(all("substitution")).toEqual([]);
    return [...all("fallback"), ...all("graph_dropped")].map(({ reason }) => reason);
  };
  expect(await reasons(type({ id: 1 }, "a"), click({ id: 5 }))).toEqual(["guard_false"]);
  expect(await reasons(click({ id: 2 }), click({ id: 9 }))).toEqual(["guard_unknown"]);
  expect(await reasons(click({ id: 2 }), { ...click({ id: 5 }), if: { contains: "x" } })).toEqual(["unreadable"]);
  expect(await reasons(click({ id: 2 }), { tool: "stop" })).toEqual([]);
});

test("the text dialect solves a form in one call, after a reply with no action in it", async () => {
  const page = await open("enter-text/0");
  const replies = ["Let me think.", `TYPE 1 ${/".*"/.exec(page.instruction)}\nCLICK 2\nSTOP`];
  const { solved, all, requests } = await play(page, "chisel", replies, { dialect: "text" });
  expect([solved, all("certificate").length, requests[0].tools]).toEqual([true, 1, undefined]);
  expect(all("decision").map(({ malformed }) => malformed)).toEqual([true, false]);
});
