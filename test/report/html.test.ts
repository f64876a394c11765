import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { chainPath, SETTINGS, writeRun } from "../evidence/fixture.js";
import { hmm, scratch } from "../support/cli.js";
import { cellsOf, htmlOf, useBrowser } from "./support.js";

const open = useBrowser();
const [MBPP, MINIWOB] = ["mbpp", "miniwob"].map((name) => resolve("reproduction/validation", name));
const PUBLISHED = resolve("reproduction/published/mbpp.json");
const textOf = (page, selector) => page.locator(selector).allInnerTexts();

test("the first screen has the verdict, both savings and every gate, as `hmm gates` finds them", async (context) => {
  const dir = scratch();
  const page = await open(context, await htmlOf(dir, MBPP));
  const { findings, ...gates } = JSON.parse((await hmm(dir, ["gates", MBPP, "--json"])).stdout);
  expect(await textOf(page, "h1")).toEqual([
    "chisel spent 51.03% fewer tokens than native and 30.55% fewer than cot-only, but fails 4 of the 9 gates.",
  ]);
  expect(await textOf(page, ".figure small")).toEqual(["95%: 17.8% to 69.0% saved", "95%: 22.7% to 38.3% saved"]);
  const [left, right] = await Promise.all((await page.locator(".card svg").all()).map((it) => it.boundingBox()));
  expect([right.y, right.x > left.x + left.width]).toEqual([left.y, true]);
  const shown = await page.locator(".gates li").all();
  expect(shown).toHaveLength(9);
  for (const gate of shown) {
    const name = await gate.locator("code").innerText();
    expect(await gate.locator(".mark").textContent()).toBe(gates[name] ? "pass" : "fail");
    expect(await gate.locator("p").allTextContents()).toEqual(findings[name]);
    const { y, height } = await gate.boundingBox();
    expect(y + height).toBeLessThan(800);
  }
  expect(await textOf(page, "#arms svg [aria-label=text]")).toHaveLength(3);
  expect((await cellsOf(page, "The saving by part"))[0]).toEqual(["tokens", "40,220", "11,860", "8,665", "51.0%"]);
  expect(await cellsOf(page, "Endings and graphs")).toContainEqual(["Fell back: a guard was false", "0", "0", "40"]);
  expect(await textOf(page, ".lists .key")).toContain("Solved more often by chisel: 3 tasks");
});

test("tasks are sorted, filtered, opened and closed by keyboard, and a link leads to one", async (context) => {
  const dir = scratch();
  const plan = (arm, task) => (arm === "chisel" ? { input: 100 + ((task * 7) % 60), solved: task % 20 !== 3 } : {});
  const file = await htmlOf(dir, writeRun(join(dir, "run"), { plan, transcripts: false }));
  const page = await open(context, file);
  const ids = async () => (await cellsOf(page, "Tasks")).map(([id]) => id);
  expect((await ids()).slice(8, 12)).toEqual(["Task/8", "Task/9", "Task/10", "Task/11"]);
  await page.getByRole("button", { name: "Next" }).press("Enter");
  expect([(await ids())[0], await textOf(page, "output")]).toEqual(["Task/25", ["26 to 50 of 60 tasks"]]);
  const chiselTokens = page.getByRole("button", { name: "tokens" }).nth(2);
  await chiselTokens.press("Enter");
  expect((await ids()).slice(0, 2)).toEqual(["Task/17", "Task/34"]);
  await chiselTokens.press("Space");
  await page.getByLabel("Show").press("ArrowDown");
  expect(await ids()).toEqual(["Task/43", "Task/3", "Task/23"]);
  await page.getByLabel("Find").pressSequentially("task/2");
  expect(await ids()).toEqual(["Task/23"]);

  await page.locator("#table .link").press("Enter");
  await page.getByRole("dialog", { name: "Task/23" }).waitFor();
  expect(await textOf(page, ".total b")).toEqual([
    "3,006 tokens in 3 calls",
    "1,206 tokens in 3 calls",
    "141 tokens in 1 call",
  ]);
  expect(await page.locator(".substitution").count()).toBe(2);
  const { hash } = new URL(page.url());
  await page.keyboard.press("Escape");
  expect(await textOf(page, ":focus")).toEqual(["Task/23"]);
  await page.locator("#pair svg [data-task='Task/43']").click();
  await page.getByRole("dialog", { name: "Task/43" }).waitFor();
  await (await open(context, file, { hash })).getByRole("dialog", { name: "Task/23" }).waitFor();
});

test.for(["light", "dark"])("in %s, text has contrast and nothing overflows a phone", async (colorScheme, context) => {
  const viewport = { width: 375, height: 700 };
  const page = await open(context, await htmlOf(scratch(), MBPP), { colorScheme, viewport });
  const {
    width,
    page: ground,
    ratios,
  } = await page.evaluate(() => {
    const luminance = (name) => {
      document.head.style.color = `var(--${name})`;
      const channels = getComputedStyle(document.head).color.match(/\d+/g);
      const [r, g, b] = channels.map((value) => ((value / 255 + 0.055) / 1.055) ** 2.4);
      return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
    };
    const inks = ["ink", "muted", "link", "pass", "fail", "open", ...[0, 1, 2, 3, 4, 5, 6, 7].map((n) => `arm-${n}`)];
    const ratios = ["page", "card"].flatMap((ground) => inks.map((ink) => luminance(ink) / luminance(ground)));
    return { width: document.documentElement.scrollWidth, page: luminance("page"), ratios };
  });
  expect([width, ground < 0.5]).toEqual([375, colorScheme === "dark"]);
  expect(Math.min(...ratios.map((ratio) => Math.max(ratio, 1 / ratio)))).toBeGreaterThan(4.5);
});

test("a partial, scripted run with repeats shows what is unknown and abandoned, and claims nothing", async (context) => {
  const dir = scratch();
  const plan = (arm, task, repeat) => {
    if (task > 0 || repeat === 1) return arm === "native" && task === 2 ? [] : {};
    return arm === "chisel" ? [{ abandoned: true }, { input: null, bound: 900 }] : {};
  };
  const arms = { native: SETTINGS.native, chisel: SETTINGS.chisel, lean: SETTINGS.native };
  const experiment = { repeats: 2, actor: { model: "fake", dialect: "tools", scripted: true } };
  const page = await open(context, await htmlOf(dir, writeRun(join(dir, "run"), { tasks: 3, arms, plan, experiment })));
  const verdict = await page.locator("#verdict").innerText();
  for (const text of [
    "The gates cannot judge yet: native has settled 4 of 6 episodes; cot-only has not been run.",
    "The actor is scripted",
    "1 call of unknown cost; 1 call (400 tokens) in abandoned attempts",
    "hmm run --bench fixture --arm native --arm cot-only --repeats 2",
  ]) {
    expect(verdict).toContain(text);
  }
  expect(await page.locator(".card").count()).toBe(0);
  const [first, , last] = await cellsOf(page, "Tasks");
  expect([first.slice(4, 6), last.slice(1, 3)]).toEqual([
    ["2/2", "≥ 400"],
    ["–", "–"],
  ]);
  await page.locator("#table .link").first().click();
  await page.getByLabel("Repeat").selectOption({ label: "2" });
  expect(await page.locator("article.arm-2").innerText()).toMatch(/at most 900 tokens.*Attempt 1 was abandoned/s);
});

test("a bare aggregate has savings without intervals, and no tasks", async (context) => {
  const page = await open(context, await htmlOf(scratch(), PUBLISHED));
  expect(await textOf(page, ".figure b")).toEqual(["80.35%", "29.46%"]);
  expect(await textOf(page, ".figure small")).toEqual(Array(2).fill("no interval: that needs the ledger"));
  expect(await textOf(page, "nav a")).toEqual(["Verdict", "Arms", "Saving"]);
});

test("several runs give one table", async (context) => {
  const dir = scratch();
  const run = writeRun(join(dir, "run"), { transcripts: false, experiment: { host: { name: "codex", files: {} } } });
  const page = await open(context, await htmlOf(dir, run, MINIWOB, PUBLISHED));
  const [own, pages, published] = await cellsOf(page, "Runs");
  expect([own[2], own.at(-1), pages[1]]).toEqual(["codex", "Claim carried", "miniwob, validation, text"]);
  expect(published.slice(4, 9)).toEqual(["53.98k\n232/257", "15.04k\n240/257", "10.61k\n236/257", "80.35%", "29.46%"]);
  await page.locator("summary").first().click();
  await page.locator("details[open] .card svg").nth(1).waitFor();
});

test("the report goes into the run by default, and a failed audit heads it and exits 1", async (context) => {
  const dir = scratch();
  const run = writeRun(join(dir, "runs", "one"), { tasks: 3 });
  writeFileSync(
    chainPath(run, "chisel"),
    readFileSync(chainPath(run, "chisel"), "utf8").replace('"input":4', '"input":1'),
  );
  const { exitCode, stdout, stderr } = await hmm(dir, ["report"]);
  expect([exitCode, stdout, stderr]).toEqual([
    1,
    "runs/one/report.html",
    expect.stringContaining("ledger/chisel.jsonl:3"),
  ]);
  expect(await textOf(await open(context, join(dir, stdout)), ".scope .badge")).toEqual(["Audit failed"]);
});

test.each([
  [["nowhere"], "nowhere does not exist"],
  [["."], "is not a run directory"],
  [[PUBLISHED, "--format", "csv"], "holds only totals"],
  [[MBPP, "--candidate", "lean"], 'has no arm "lean"'],
  [[MBPP, "--out", join(PUBLISHED, "report.html")], "cannot write"],
])("%j is refused in one line", async (args, reason) => {
  const { exitCode, stderr } = await hmm(scratch(), ["report", ...args]);
  expect([exitCode, stderr.split("\n")]).toEqual([2, [expect.stringContaining(reason)]]);
});
