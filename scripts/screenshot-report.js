#!/usr/bin/env node
// Makes docs/images/report.png: the first screen of a run's report, which holds no text of any task. Build first.
// Usage: node scripts/screenshot-report.js RUN_DIRECTORY
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";
import { findChromium } from "../dist/bench/miniwob/chromium.js";
import { renderHtml } from "../dist/report/html/document.js";
import { readStudy } from "../dist/report/study.js";

const path = fileURLToPath(new URL("../docs/images/report.png", import.meta.url));
const [dir] = process.argv.slice(2);
if (!dir) throw new Error("name a run directory");

const html = renderHtml([await readStudy(dir, { attempts: false })]).toString();
const browser = await chromium.launch({ executablePath: findChromium(undefined) });
try {
  const page = await browser.newPage({ viewport: { width: 1240, height: 1200 }, deviceScaleFactor: 1.5 });
  await page.setContent(html);
  const { y, height } = await page.locator("#verdict").boundingBox();
  await page.screenshot({ path, clip: { x: 0, y: 0, width: 1240, height: y + height + 24 } });
  console.log(path);
} finally {
  await browser.close();
}
