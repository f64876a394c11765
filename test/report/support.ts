import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, expect, onTestFinished } from "vitest";
import { findChromium } from "../../src/bench/miniwob/chromium.js";
import { hmm } from "../support/cli.js";
import { unavailable } from "../support/data.js";

/** What must stay text in a page, a comment, a spreadsheet and a terminal. */
export const AWKWARD = [
  "</script><script>document.title='ran'</script><!--<script>",
  `"'><img src=x onerror="document.title='ran'">`,
  "a|b \\| `c` ``` **d** _e_ ~~f~~ &amp; $x$ $& :tada:",
  "@octocat #12 GH-3 [link](https://example.com) ![image](x.png) www.example.com me@example.com",
].join(" ");

/** Shares a browser among a file's tests. Gives `open(context, file, options)`, which fails on any error or request. */
export function useBrowser() {
  let launched = null;
  afterAll(async () => (await launched)?.close(), 60_000);
  return async (context, file, { hash = "", ...options } = {}) => {
    launched ??= await launch(context);
    const page = await launched.newPage({ viewport: { width: 1280, height: 800 }, ...options });
    const troubles = [];
    const address = pathToFileURL(file).href;
    page.on("pageerror", (error) => troubles.push(error.message));
    page.on("console", (message) => troubles.push(message.text()));
    await page.route("**", (route) => {
      if (route.request().url().startsWith(address)) return route.continue();
      troubles.push(route.request().url());
      return route.abort();
    });
    onTestFinished(async () => {
      await page.close();
      expect(troubles).toEqual([]);
    });
    await page.goto(address + hash);
    return page;
  };
}

/** Writes the HTML report of some paths into `dir`, and gives its path. */
export async function htmlOf(dir, ...args) {
  const { exitCode, stdout, stderr } = await hmm(dir, ["report", ...args, "--out", "report.html"]);
  expect({ exitCode, stdout, stderr }).toMatchObject({ exitCode: 0, stdout: "report.html" });
  return join(dir, stdout);
}

/** The cells of a table's body, row by row. */
export function cellsOf(page, label) {
  const rows = page.getByRole("region", { name: label, exact: true }).locator("tbody tr");
  return rows.allInnerTexts().then((all) => all.map((row) => row.split("\t").map((cell) => cell.trim())));
}

async function launch(context) {
  const { chromium } = await import("playwright-core");
  try {
    return await chromium.launch({ executablePath: findChromium(undefined) });
  } catch (error) {
    return unavailable(context, error.message);
  }
}
