#!/usr/bin/env node
// Times the HTML report of synthetic runs of 3 x 257 episodes and multiples of that, in Chromium. Build first.
// Usage: node scripts/bench-report.js [MULTIPLE...]
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import seedrandom from "seedrandom";
import { findChromium } from "../dist/bench/miniwob/chromium.js";
import { table } from "../dist/terminal/table.js";
import { writeRun } from "../test/evidence/fixture.js";

const BIN = fileURLToPath(new URL("../bin/hmm.js", import.meta.url));
const random = seedrandom("report");
const WORDS = Array.from({ length: 3000 }, () => Math.floor(random() * 36 ** 5).toString(36));

const multiples = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [1, 10];
const browser = await chromium.launch({ executablePath: findChromium(undefined) });
const rows = [];
try {
  for (const multiple of multiples) rows.push(await measure(257 * multiple));
} finally {
  await browser.close();
}
console.log(table([["episodes", "hmm report", "file", "open", "sort", "filter", "show a task"], ...rows]));

async function measure(tasks) {
  const dir = mkdtempSync(join(tmpdir(), "hmm-bench-"));
  try {
    const plan = () => ({ text: prose(700), input: Math.ceil(300 / random() ** 0.5), solved: random() < 0.9 });
    writeRun(dir, { tasks, plan });
    const file = join(dir, "report.html");
    const written = await timed(() => execFileSync(process.execPath, [BIN, "report", dir]));
    return [`3 x ${tasks}`, written, `${(statSync(file).size / 1e6).toFixed(1)} MB`, ...(await browse(file))];
  } finally {
    rmSync(dir, { recursive: true });
  }
}

/** Each time runs until the browser has painted the result. Opening reads the whole file and draws every chart. */
async function browse(file) {
  const page = await browser.newPage();
  const painted = (act) =>
    timed(async () => {
      await act();
      await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve))));
    });
  return [
    await painted(() => page.goto(pathToFileURL(file).href)),
    await painted(() => page.locator("[data-sort='1']").click()),
    await painted(() => page.locator("input").fill("25")),
    await painted(() =>
      Promise.all([page.locator(".steps").first().waitFor(), page.locator("#table .link").last().click()]),
    ),
  ];
}

async function timed(act) {
  const started = performance.now();
  await act();
  return `${((performance.now() - started) / 1000).toFixed(2)} s`;
}

/** An episode's own text, about 4 kB, which each of its requests and replies holds. */
function prose(words) {
  return Array.from({ length: words }, () => WORDS[Math.floor(random() ** 2 * WORDS.length)]).join(" ");
}
