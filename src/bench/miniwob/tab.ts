import type { Browser, CDPSession, Page } from "playwright-core";
import { packaged } from "../../config/paths.js";
import type { Screenshot } from "../../graph/view.js";

export const VIEWPORT = { width: 160, height: 210 };
export const SCALE = 3;

const SCRIPTS = ["clock", "episode", "fields", "elements"];

/** One tab, in a browser context of its own. */
export interface Tab {
  readonly page: Page;
  /** Calls a function that the scripts in inject/ have put on `hmm`. */
  call<Result>(name: string, ...args: unknown[]): Promise<Result>;
  screenshot(scale: number): Promise<Screenshot>;
}

export async function openTab(browser: Browser): Promise<Tab> {
  const page = await browser.newPage({
    viewport: VIEWPORT,
    deviceScaleFactor: SCALE,
    locale: "en-US",
    timezoneId: "UTC",
  });
  for (const name of SCRIPTS) await page.addInitScript({ path: packaged("src/bench/miniwob/inject", `${name}.js`) });
  const session = await page.context().newCDPSession(page);
  return {
    page,
    call: (name, ...args) => call(session, name, args),
    screenshot: (scale) => screenshot(session, scale),
  };
}

// Straight through the DevTools protocol: Playwright's own forms of these two first load helpers into each new page.

async function call<Result>(session: CDPSession, name: string, args: unknown[]): Promise<Result> {
  const expression = `hmm.${name}(...${JSON.stringify(args)})`;
  const reply = await session.send("Runtime.evaluate", { expression, awaitPromise: true, returnByValue: true });
  if (reply.exceptionDetails) throw new Error(reply.exceptionDetails.exception?.description);
  return reply.result.value;
}

async function screenshot(session: CDPSession, scale: number): Promise<Screenshot> {
  const clip = { x: 0, y: 0, ...VIEWPORT, scale };
  const { data } = await session.send("Page.captureScreenshot", { clip, optimizeForSpeed: true });
  return { type: "image_url", image_url: { url: `data:image/png;base64,${data}` } };
}
