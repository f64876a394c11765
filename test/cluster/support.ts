import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { hmm, scratch } from "../support/cli.js";
import { additions, coder, ledgerOf } from "../support/coder.js";
import { startRedis } from "../support/redis.js";
import { startServer } from "../support/server.js";

/** A benchmark and a scripted endpoint, whose `script` may be swapped. `run(out, ...)` runs on this machine. */
export async function setUp(tasks = 4) {
  const dir = scratch();
  const rig = { dir, bench: additions(dir, tasks), script: coder };
  rig.server = await startServer((body, call) => rig.script(body, call));
  rig.args = ["run", "--bench", rig.bench, "--split", "all", "--model", "scripted"];
  rig.start = (args, env) => started(dir, args, env);
  rig.run = (out, ...more) => rig.start([...rig.args, "--base-url", rig.server.url, "--out", out, ...more]);
  rig.events = (type, out = "out") => ledgerOf(join(dir, out)).filter((event) => event.type === type);
  rig.aggregate = (out = "out") => JSON.parse(readFileSync(join(dir, out, "aggregate.json"), "utf8"));
  return rig;
}

/** The same with a Redis of its own, a coordinator that writes `out`, and workers. */
export async function setUpQueue({ tasks, lease = 30, password } = {}) {
  const rig = await setUp(tasks);
  rig.redis = await startRedis({ password });
  onTestFinished(rig.redis.stop);
  writeFileSync(join(rig.dir, "lease.yaml"), `lease: ${lease}\n`);
  const queue = ["--queue", rig.redis.url];
  rig.coordinate = (...more) => rig.start([...rig.args, ...queue, "--config", "lease.yaml", "--out", "out", ...more]);
  rig.worker = (more = [], env = {}) =>
    rig.start(["worker", ...queue, "--bench", rig.bench, "--base-url", rig.server.url, ...more], env);
  return rig;
}

/** `says(pattern)` waits for those words on stderr. The process does not outlive the test. */
function started(dir, args, env) {
  const child = hmm(dir, args, env);
  let said = "";
  child.stderr.on("data", (text) => {
    said += text;
  });
  // execa's own kill follows SIGTERM with SIGKILL after 5 s, which a loaded machine may need.
  child.signal = (name) => process.kill(child.pid, name);
  child.says = (pattern) => until(() => said).toMatch(pattern);
  onTestFinished(async () => {
    child.kill("SIGKILL");
    await child;
  });
  return child;
}

export function until(value) {
  return expect.poll(value, { timeout: 60_000, interval: 100 });
}

/** An endpoint's script that holds the calls that `chosen` picks. `arrived` resolves at the first, `release` lets go. */
export function holding(chosen = () => true) {
  const gate = {};
  const released = new Promise((resolve) => {
    gate.release = resolve;
  });
  gate.arrived = new Promise((arrive) => {
    gate.script = async (body, call) => {
      if (chosen(body, call)) {
        arrive();
        await released;
      }
      return coder(body);
    };
  });
  return gate;
}

/** An aggregate less what depends on the clock, on the order of lines, and on attempts that were abandoned. */
export function settledPart({ arms, native_saving_pct, cot_saving_pct, complete }) {
  const own = Object.entries(arms).map(([name, { totals, successes, certified_substitutions, tasks }]) => {
    return { name, totals, successes, certified_substitutions, tasks: tasks.map(({ ms, ...row }) => row) };
  });
  return { own, native_saving_pct, cot_saving_pct, complete };
}

export async function expectVerified(rig, ...out) {
  const { stdout } = await rig.start(["verify", "--json", ...out]);
  expect(JSON.parse(stdout)).toMatchObject({ passed: true, unchecked: [] });
}
