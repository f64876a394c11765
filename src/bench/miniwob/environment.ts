import { fits } from "../../actor/dialects/calls.js";
import type { Content, Tool } from "../../actor/types.js";
import type { HostAdapter, Optics } from "../../arms/adapter.js";
import { type Action, type Receipt, STOP } from "../../graph/types.js";
import { type Element, targetsOf, type View } from "../../graph/view.js";
import type { Score } from "../../ledger/events.js";
import type { Environment } from "../types.js";
import { extentOf, OK, perform, pointOf, type Result } from "./act.js";
import { economize } from "./economize.js";
import { SCALE, type Tab } from "./tab.js";
import type { Lease } from "./tabs.js";
import { type Observe, toolsFor } from "./tools.js";

/** The page's time that passes after each action: enough for its animations and its suggestions to appear. */
const SETTLE_MS = 1000;

/** Loads a page afresh, so that nothing is left of the episode before, and starts the instance that `seed` names. */
export async function openPage(lease: Lease, address: string, seed: number, observe: Observe): Promise<Environment> {
  const started = lease.use(async (tab) => {
    await tab.load(address);
    return tab.call<string>("start", seed);
  });
  await started.catch(() => lease.release());
  return new PageEnvironment(await started, lease, observe);
}

class PageEnvironment implements Environment {
  readonly instruction: string;
  readonly tools: readonly Tool[];
  readonly adapter: HostAdapter;
  readonly #lease: Lease;
  readonly #observe: Observe;
  #optics: Optics = { scale: SCALE, units: "pixels" };
  #view: View | null = null;
  #reward: number | null = null;

  constructor(instruction: string, lease: Lease, observe: Observe) {
    this.instruction = instruction;
    this.tools = toolsFor(observe);
    this.#lease = lease;
    this.#observe = observe;
    const shown = (): View => this.#view ?? { type: "elements", elements: [] };
    const calibrate = (optics: Optics): void => {
      this.#optics = optics;
    };
    const page = { observe, shown, calibrate };
    this.adapter = { effectOf: () => ({ kind: "other" }), check: null, answerFile: "", economize, page };
  }

  async view(): Promise<Content> {
    const view = await this.#current();
    if (view.type === "elements") return view.elements.map(({ id, text }) => `[${id}] ${text}`).join("\n") || "(empty)";
    return [{ type: "text", text: `The page, ${extentOf(this.#optics)}:` }, view];
  }

  async act(action: Action): Promise<Receipt> {
    if (action.tool === STOP) return { ...OK, partial: false, ended: true };
    const result = await this.#attempt(action, await this.#current());
    // What follows an ended episode is the page's start screen.
    const after = this.#reward === null ? { view: await this.#current() } : { ended: true };
    return { ...result, partial: false, ...after };
  }

  async score(): Promise<Score> {
    return { passed: this.#reward === 1 ? 1 : 0, total: 1, reward: this.#reward ?? 0 };
  }

  close(): Promise<void> {
    return this.#lease.release();
  }

  async #attempt(action: Action, view: View): Promise<Result> {
    if (!fits(action, this.tools)) return { exit: 2, output: "There is no such action, or it lacks an argument." };
    const required = this.tools.find((tool) => tool.function.name === action.tool)?.function.parameters?.required ?? [];
    const targets = targetsOf(Object.fromEntries(required.map((name) => [name, action.args[name]])));
    const points = targets.map((target) => pointOf(target, view, this.#optics));
    const missed = points.find((point) => typeof point === "string");
    if (missed) return { exit: 2, output: missed };
    this.#view = null;
    return this.#lease.use(async (tab) => {
      const result = await perform(
        tab,
        action,
        points.filter((point) => typeof point !== "string"),
      );
      this.#reward = await tab.call<number | null>("settle", SETTLE_MS);
      return result;
    });
  }

  /** The page's clock stands still between actions, so one look serves the receipt and the next request. */
  async #current(): Promise<View> {
    this.#view ??= await this.#lease.use((tab) => this.#look(tab));
    return this.#view;
  }

  async #look(tab: Tab): Promise<View> {
    if (this.#observe === "screenshot") return tab.screenshot(this.#optics.scale);
    return { type: "elements", elements: await tab.call<Element[]>("elements") };
  }
}
