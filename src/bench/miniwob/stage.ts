import type { Stage } from "../types.js";
import { findChromium, launch } from "./chromium.js";
import { openPage } from "./environment.js";
import { serve } from "./site.js";
import { Tabs } from "./tabs.js";
import type { Observe } from "./tools.js";

export interface PageOptions {
  readonly observe: Observe;
  readonly browser?: string;
  readonly sandboxed: boolean;
  /** How long a page may take over one step before it counts as hung. */
  readonly patienceMs: number;
}

/** Starts the server and the browser. A task's id is `miniwob/PAGE/SEED`. */
export async function startPages(read: Parameters<typeof serve>[0], options: PageOptions): Promise<Stage> {
  const path = findChromium(options.browser);
  const site = await serve(read);
  const start = () => launch(path, { proxy: site.proxy, sandboxed: options.sandboxed });
  const browser = start();
  await browser.catch(site.close);
  const tabs = new Tabs(await browser, start, options.patienceMs);
  return {
    async open(task) {
      const [, page = "", seed] = task.split("/");
      return openPage(await tabs.lease(), site.addressOf(page), Number(seed), options.observe);
    },
    close: () => tabs.close().finally(site.close),
  };
}
