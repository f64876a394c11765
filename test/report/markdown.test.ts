import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parse } from "csv-parse/sync";
import fc from "fast-check";
import { marked } from "marked";
import { expect, test } from "vitest";
import { markdownTable } from "../../src/report/markdown-text.js";
import { writeRun } from "../evidence/fixture.js";
import { hmm, scratch } from "../support/cli.js";
import { AWKWARD, htmlOf, useBrowser } from "./support.js";

const open = useBrowser();
const [MBPP, HUMANEVAL] = ["mbpp", "humaneval"].map((name) => resolve("reproduction/validation", name));

async function rendered(context, markdown) {
  const file = join(scratch(), "comment.html");
  writeFileSync(file, `<!doctype html><meta charset="utf-8">${marked.parse(markdown, { gfm: true })}`);
  return open(context, file);
}

/** What GitHub would still look through for mentions, references and emoji. */
function outsideCode(page) {
  return page.evaluate(() => {
    const copy = document.body.cloneNode(true);
    for (const code of copy.querySelectorAll("code")) code.replaceWith(" ");
    return copy.textContent;
  });
}

test("a comment has the verdict, the savings, the gates and the totals", async (context) => {
  const { stdout, exitCode } = await hmm(scratch(), ["report", MBPP, "--format", "md"]);
  const page = await rendered(context, stdout);
  const rows = await page
    .locator("tbody tr")
    .evaluateAll((all) => all.map((row) => [...row.cells].map((it) => it.textContent)));
  expect([exitCode, await page.locator("h3").innerText()]).toEqual([0, "hmm: Claim not carried"]);
  expect(rows[1]).toEqual([
    "cot-only",
    "30.55% saved",
    "95%: 22.7% to 38.3% saved",
    "13 solved against 13, 0.0 points (90%: -6.6 to +6.6)",
  ]);
  expect(rows.filter(([mark]) => mark.endsWith("fail"))).toHaveLength(4);
  expect(rows).toContainEqual(["chisel", "13/38", "19,695", "14,059", "5,636", "79", "70", "4%", "100%"]);
  expect(stdout).toContain("Solved more often by chisel than by native, 3 tasks");
});

test("any text in a table renders as just that text", async (context) => {
  const unit = fc.constantFrom(...AWKWARD.split(" "), ..."\\`|*_[]()<>&#@$:!~-+=. a1é");
  const texts = fc
    .sample(fc.string({ unit, maxLength: 6 }), { seed: 1, numRuns: 2000 })
    .map((it) => it.trim().replace(/ +/g, " "));
  const page = await rendered(context, markdownTable([["text", "end"], ...texts.map((text) => [text, "end"])]));
  expect(await page.locator("td").allTextContents()).toEqual(texts.flatMap((text) => [text, "end"]));
  expect(await page.locator("td :not(code)").count()).toBe(0);
  expect(await outsideCode(page)).not.toMatch(/@|#\d|\$|:tada:|GH-\d/);
});

test("names that a server or a file chose stay text, in a comment and in a page", async (context) => {
  const dir = scratch();
  const published = JSON.parse(readFileSync("reproduction/published/mbpp.json", "utf8"));
  published.arms[AWKWARD] = published.arms.native;
  writeFileSync(join(dir, "bare.json"), JSON.stringify({ ...published, model: `\u001b[2J\n# ${AWKWARD}` }));
  for (const paths of [["bare.json"], ["bare.json", MBPP]]) {
    const { stdout } = await hmm(dir, ["report", ...paths, "--format", "md"]);
    expect(stdout).not.toContain("\u001b");
    for (const page of [await rendered(context, stdout), await open(context, await htmlOf(dir, ...paths))]) {
      expect(await page.locator("th, td").allTextContents()).toContain(AWKWARD);
      expect([await page.locator("img, table a, p a").count(), await page.title()]).toEqual([
        0,
        expect.not.stringMatching(/^ran/),
      ]);
    }
  }
});

test("a comment fits GitHub's limit, and says when it was cut", async () => {
  const dir = scratch();
  const plan = (arm) => ({ solved: arm === "chisel" });
  const large = await hmm(dir, [
    "report",
    writeRun(join(dir, "run"), { tasks: 300, plan, transcripts: false }),
    "--format",
    "md",
  ]);
  expect(large.stdout).toContain("and 280 more");
  const many = await hmm(dir, [
    "report",
    ...Array(600).fill(resolve("reproduction/published/mbpp.json")),
    "--format",
    "md",
  ]);
  expect(Buffer.byteLength(many.stdout)).toBeLessThan(65_536);
  expect(many.stdout).toMatch(/^_Cut short.* \|$/s);
});

test("the rows of several runs say which run they are from, and the file's name picks the format", async () => {
  const dir = scratch();
  await hmm(dir, ["report", MBPP, HUMANEVAL, "--out", "rows.csv"]);
  const rows = parse(readFileSync(join(dir, "rows.csv")), { columns: true });
  const mbpp = rows.filter(({ benchmark }) => benchmark === "mbpp");
  expect([mbpp.length, mbpp[0].host, rows.at(-1).run]).toEqual([3 * 38, "builtin", HUMANEVAL]);
});
