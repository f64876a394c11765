import type { Browser, CDPSession, Page } from "playwright-core";
import { packaged } from "../../config/paths.js";
import { type Screenshot, screenshotOf } from "../../graph/view.js";
import { shrink } from "./shrink.js";
import { HOLDER, ORIGIN } from "./site.js";

export const VIEWPORT = { width: 160, height: 210 };
export const SCALE = 3;

const SCRIPTS = ["clock", "episode", "fields", "elements"];

/** One tab, in a browser context of its own. */
export interface Tab {
  readonly page: Page;
  /** Puts a new frame in place of the last, so that nothing is left of the page before. */
  load(address: string): Promise<unknown>;
  /** Calls a function that the scripts in inject/ have put on the page's `hmm`. */
  call<Result>(name: string, ...args: unknown[]): Promise<Result>;
  screenshot(scale: number): Promise<Screenshot>;
}

export async function openTab(browser: Browser): Promise<Tab> {
  const page = await browser.newPage({ viewport: null, locale: "en-US", timezoneId: "UTC" });
  for (const name of SCRIPTS) await page.addInitScript({ path: packaged("src/bench/miniwob/inject", `${name}.js`) });
  await page.goto(ORIGIN + HOLDER);
  // Playwright's own evaluate and screenshot first load helpers into each new page.
  const session = await page.context().newCDPSession(page);
  await session.send("Emulation.setDeviceMetricsOverride", { ...VIEWPORT, deviceScaleFactor: SCALE, mobile: false });
  return {
    page,
    async load(address) {
      await page.mouse.move(0, 0);
      return evaluate(session, `hmm.hold(${JSON.stringify(address)})`);
    },
    call: (name, ...args) => evaluate(session, `frames[0].hmm.${name}(...${JSON.stringify(args)})`),
    async screenshot(scale) {
      const { data } = await session.send("Page.captureScreenshot", { optimizeForSpeed: true });
      const png = scale === SCALE ? data : shrink(Buffer.from(data, "base64"), scale / SCALE).toString("base64");
      return screenshotOf(png);
    },
  };
}

async function evaluate<Result>(session: CDPSession, expression: string): Promise<Result> {
  const reply = await session.send("Runtime.evaluate", { expression, awaitPromise: true, returnByValue: true });
  if (reply.exceptionDetails) throw new Error(reply.exceptionDetails.exception?.description);
  return reply.result.value;
}
