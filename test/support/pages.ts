import { afterAll, beforeEach, onTestFinished } from "vitest";
import { openMeter } from "../../src/actor/meter.js";
import { openActor } from "../../src/actor/open.js";
import { loadProfile } from "../../src/actor/profile.js";
import { loadArm } from "../../src/arms/load.js";
import { loadBenchmark } from "../../src/bench/load.js";
import { officialPages } from "../../src/bench/miniwob/benchmark.js";
import { findChromium } from "../../src/bench/miniwob/chromium.js";
import { fingerprint } from "../../src/config/hash.js";
import { runBuiltin } from "../../src/hosts/builtin.js";
import { unavailable } from "./data.js";
import { startServer } from "./server.js";

export async function needPages(context) {
  try {
    findChromium(undefined);
    await officialPages();
  } catch (error) {
    unavailable(context, error.message);
  }
}

/** Shares a browser among a file's tests. Gives `open("click-button/0", observe)`, whose page closes with the test. */
export function usePages() {
  const stages = {};
  beforeEach(needPages);
  afterAll(() => Promise.all(Object.values(stages).map(async (stage) => (await stage).close())), 60_000);
  return async (task, observe = "text") => {
    stages[observe] ??= loadBenchmark("miniwob-all", { observe }).then((bench) => bench.start({ sandbox: "none" }));
    const page = await (await stages[observe]).open(`miniwob/${task}`);
    const release = page.close.bind(page);
    let closed = null;
    page.close = () => (closed ??= release());
    onTestFinished(page.close);
    return page;
  };
}

/** One episode on an open page, through the real host, arm and meter, against a server that follows `script`. */
export async function play(page, armName, script, { dialect = "tools", steps = 15, actor = undefined } = {}) {
  const server = await startServer(Array.isArray(script) ? (_, call) => script[call - 1] : script);
  const profile = await loadProfile({ actor, baseUrl: server.url, model: "scripted", dialect });
  const events = [];
  const journal = { record: (event) => events.push(event), store: fingerprint };
  const { signal } = new AbortController();
  const meter = openMeter({ actor: (await openActor(profile)).actor, profile, journal, seed: 0, signal });
  const arm = (await loadArm(armName)).open({ meter, journal, adapter: page.adapter, actor: profile });
  const { outcome } = await runBuiltin(page, arm, { limits: { steps, seconds: 600, malformed: 3 }, signal });
  const score = await page.score();
  await page.close();
  const all = (type) => events.filter((event) => event.type === type);
  return { outcome, score, solved: score.passed === 1, all, requests: server.requests };
}
