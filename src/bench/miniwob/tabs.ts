import type { Browser } from "playwright-core";
import { Crash, messageOf } from "../../config/errors.js";
import { openTab, type Tab } from "./tab.js";

/** A tab keeps a little of every page that it has shown. */
const EPISODES_PER_TAB = 100;

/** One episode's use of a tab. */
export interface Lease {
  /** Throws a Crash where the work fails or takes too long, and the tab is then never used again. */
  use<Result>(work: (tab: Tab) => Promise<Result>): Promise<Result>;
  release(): Promise<void>;
}

/** Lends the tabs of one browser, since a new tab costs more than an episode. A browser that dies is started again. */
export class Tabs {
  readonly #launch: () => Promise<Browser>;
  readonly #patienceMs: number;
  #browser: Promise<Browser>;
  #idle: { tab: Tab; episodes: number }[] = [];

  constructor(browser: Browser, launch: () => Promise<Browser>, patienceMs: number) {
    this.#browser = Promise.resolve(browser);
    this.#launch = launch;
    this.#patienceMs = patienceMs;
  }

  async lease(): Promise<Lease> {
    const browser = await this.#connected();
    const { tab, episodes } = this.#idle.pop() ?? { tab: await this.#orQuit(browser, openTab(browser)), episodes: 0 };
    let sound = true;
    return {
      use: (work) =>
        this.#inTime(work(tab), tab).catch((error: unknown) => {
          sound = false;
          throw error;
        }),
      release: async () => {
        if (sound && episodes + 1 < EPISODES_PER_TAB) this.#idle.push({ tab, episodes: episodes + 1 });
        else await this.#orQuit(browser, tab.page.context().close()).catch(() => {});
      },
    };
  }

  async close(): Promise<void> {
    await (await this.#browser.catch(() => null))?.close();
  }

  #connected(): Promise<Browser> {
    this.#browser = this.#browser.then((browser) => (browser.isConnected() ? browser : this.#launch()));
    this.#idle = this.#idle.filter(({ tab }) => !tab.page.isClosed());
    return this.#browser;
  }

  /** A browser that cannot open or close a tab is itself stuck. Playwright kills one that will not quit. */
  #orQuit<Result>(browser: Browser, work: Promise<Result>): Promise<Result> {
    return this.#inTime(work).catch(async (error: unknown) => {
      await browser.close();
      throw error;
    });
  }

  #inTime<Result>(work: Promise<Result>, tab?: Tab): Promise<Result> {
    const page = tab?.page;
    return new Promise((resolve, reject) => {
      const fail = (reason: string): void => reject(new Crash(reason));
      const timer = setTimeout(
        fail,
        this.#patienceMs,
        `the page gave no answer in ${this.#patienceMs / 1000} s`,
      ).unref();
      // A call to a page that has crashed is never answered.
      const crashed = (): void => fail("the page crashed");
      page?.once("crash", crashed).once("close", crashed);
      work
        .then(resolve, (error: unknown) => fail(messageOf(error).split("\n")[0] ?? ""))
        .finally(() => {
          clearTimeout(timer);
          page?.off("crash", crashed).off("close", crashed);
        });
    });
  }
}
