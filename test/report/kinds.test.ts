import { once } from "node:events";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { writeRun } from "../evidence/fixture.js";
import { CART, CHECKS, looping, MONEY, write as put, run, shop } from "../loop/support.js";
import { hmm, scratch } from "../support/cli.js";
import { additions, coder, RIGHT, WRONG, write } from "../support/coder.js";
import { startServer } from "../support/server.js";
import { AWKWARD, cellsOf, htmlOf, useBrowser } from "./support.js";

const open = useBrowser();
/** The coder errs by the number of its task, and never on the first. */
const flawless = (body) => coder(JSON.parse(JSON.stringify(body).replace(/task \d+/g, "task 0")));
const markdownOf = async (dir, path) => (await hmm(dir, ["report", path, "--format", "md"])).stdout;

test("a search shows its own verdict and its lineage, and no gates", async (context) => {
  const dir = scratch();
  const { url } = await startServer((body) =>
    /ABSTAIN|Label this/.test(body.messages[0].content) ? "ABSTAIN" : flawless(body),
  );
  const example = [`${AWKWARD} ${"Say hello. ".repeat(60)}`, "Hello."];
  writeFileSync(
    join(dir, "padded.yaml"),
    JSON.stringify({ extends: "chisel", prompts: { tools: { first: { example } } } }),
  );
  const flags = ["--bench", additions(dir, 60), "--arm", "padded.yaml", "--base-url", url, "--budget", "300000"];
  expect(await hmm(dir, ["improve", ...flags, "--out", "search"])).toMatchObject({ exitCode: 0 });
  const { finalist, edits } = JSON.parse(readFileSync(join(dir, "search/lineage.json"), "utf8"));
  const page = await open(context, await htmlOf(dir, "search"));
  expect(await page.locator("h1").innerText()).toBe(
    `The rsi search found ${finalist}, which is cheaper on validation.`,
  );
  expect([await page.locator("#lineage details").count(), await page.locator(".gates").count()]).toEqual([
    edits.length,
    0,
  ]);
  expect((await page.locator(".before").allTextContents()).join()).toContain("</script><script>");
  expect(await page.getByLabel("Compare").locator(":checked").innerText()).toBe(finalist);
  expect(await markdownOf(dir, "search")).toMatch(/### hmm: Improved.*\| promoted \|/s);
  writeFileSync(join(dir, "search/lineage.json"), '{"strategy": 1}');
  expect(await hmm(dir, ["report", "search"])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('damaged at "strategy"'),
  });
  rmSync(join(dir, "search/lineage.json"));
  expect((await hmm(dir, ["report", "search"])).stderr).toContain("a search that has not finished");
});

test("a frozen arm takes chisel's place", async () => {
  const dir = scratch();
  const graph = (write, execute) => ({ graph: { write, execute } });
  const arms = { native: graph(false, false), "cot-only": graph(true, false), improved: graph(true, true) };
  const markdown = await markdownOf(dir, writeRun(join(dir, "run"), { arms, transcripts: false }));
  expect(markdown).toMatch(/Claim carried.*improved spent .* and passes every gate/s);
});

test("a project's loop shows its progress, and each role's turn", async (context) => {
  const project = shop();
  const { start } = await looping(project, {
    Developer: [
      [put("shop/cart.py", CART), "Done."],
      [put("shop/money.py", MONEY), "Done."],
    ],
    QA: [
      [run(CHECKS[0]), "PASS R1\nFAIL R2 minor: no receipt"],
      [run(CHECKS[1]), "PASS R1, R2"],
    ],
  });
  expect(await start()).toMatchObject({ exitCode: 0 });
  const page = await open(context, await htmlOf(project.home, "run"));
  expect(await page.locator("h1").innerText()).toMatch(
    /^In 2 loops and [\d,]+ tokens, checks verified 2 of 2 requirements/,
  );
  expect((await cellsOf(page, "Progress")).map((row) => row.slice(3, 5))).toEqual([
    ["1", "1"],
    ["2", "0"],
  ]);
  expect(await page.locator("#loop svg circle").count()).toBe(2);
  await page.locator("#table .link").click();
  await page.getByRole("dialog").getByText("Stopped: every requirement is verified").waitFor();
  expect(await page.locator(".turn").allInnerTexts()).toEqual(
    [1, 2].flatMap((loop) => ["planner", "developer", "QA"].map((role) => `Loop ${loop}: ${role}`)),
  );
  await hmm(project.home, ["report", "run", "--format", "atif", "--out", "atif"]);
  const [file] = readdirSync(join(project.home, "atif"));
  const { steps } = JSON.parse(readFileSync(join(project.home, "atif", file), "utf8"));
  const ids = steps.flatMap(({ tool_calls = [] }) => tool_calls.map((call) => call.tool_call_id));
  expect([
    new Set(ids).size,
    steps.filter(({ message }) => /^You are (the )?(Planner|Developer|QA)/.test(message)).length,
  ]).toEqual([4, 6]);
});

test("a loop on a benchmark stands beside its controls", async (context) => {
  const dir = scratch();
  const check = "python -c 'from solution import *; assert add(2, 3) == 5' # R1";
  const { url } = await startServer(({ messages }) => {
    const prompt = messages.find(({ role }) => role === "user").content;
    const acted = messages.at(-1).role === "tool";
    if (prompt.startsWith("You are the Planner")) return "TODO R1: write it";
    if (prompt.startsWith("You are QA"))
      return acted ? "PASS R1" : { calls: [{ name: "run", args: { command: check } }] };
    return acted ? "Done." : write(prompt.includes("QA said") ? RIGHT : WRONG);
  });
  await hmm(dir, [
    "loop",
    "--bench",
    additions(dir, 2),
    "--split",
    "all",
    "--loops",
    "2",
    "--base-url",
    url,
    "--out",
    "run",
  ]);
  const page = await open(context, await htmlOf(dir, "run"));
  expect(await page.locator("#verdict").innerText()).toMatch(
    /^Inconclusive.*The loop passed 100.0% of the hidden tests, and equal-tokens/s,
  );
  expect(await page.locator("#loop svg [aria-label=line] path").count()).toBe(4);
  expect(await markdownOf(dir, "run")).toContain("| equal-tokens | 100.0% against");
});

test("a proxy's traffic shows costs and episodes, and claims nothing", async (context) => {
  const dir = scratch();
  const { url } = await startServer(() => ({
    content: "Hello.",
    usage: { prompt_tokens: 1200, completion_tokens: 34 },
  }));
  const proxy = hmm(dir, ["proxy", "--arm", "chisel", "--base-url", url, "--model", "scripted", "--out", "run"]);
  onTestFinished(() => void proxy.kill("SIGKILL"));
  const [, base, key] = /URL=(\S+)\n.*KEY=(\S+)/.exec(String(await once(proxy.stdout, "data")));
  const content = ["data:image/svg+xml;base64,PHN2Zy8+", `${url}/a.png`].map((url) => ({
    type: "image_url",
    image_url: { url },
  }));
  await fetch(`${base}/chat/completions`, {
    method: "POST",
    headers: { authorization: `Bearer ${key}`, "content-type": "application/json" },
    body: JSON.stringify({ model: "scripted", messages: [{ role: "user", content }] }),
  });
  proxy.kill("SIGINT");
  await proxy;
  const page = await open(context, await htmlOf(dir, "run"));
  expect(await page.locator("h1").innerText()).toContain("carries no claim");
  expect((await cellsOf(page, "Tasks"))[0].slice(1)).toEqual(["–", "1,234", "1"]);
  await page.locator("#table .link").click();
  await page.getByRole("dialog").getByText("Hello.").waitFor();
  expect([await page.locator("img").count(), await page.locator(".gates").count()]).toEqual([0, 0]);
});
