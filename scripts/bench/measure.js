// Measures a command together with all that it starts.
import { readdirSync, readFileSync } from "node:fs";
import { availableParallelism, cpus, loadavg } from "node:os";
import { fileURLToPath } from "node:url";
import { execa } from "execa";

const BIN = fileURLToPath(new URL("../../bin/hmm.js", import.meta.url));
const SAMPLE_MS = 50;

/** Starts Node with a state folder of its own for hmm, and none of the user's endpoint settings or certificates. */
export function startNode(cwd, args, options = {}) {
  const unset = { OPENAI_BASE_URL: undefined, OPENAI_API_KEY: undefined, NODE_EXTRA_CA_CERTS: undefined };
  return execa(process.execPath, args, { cwd, env: { XDG_STATE_HOME: cwd, ...unset }, ...options });
}

export function startHmm(cwd, args, options) {
  return startNode(cwd, [BIN, ...args], options);
}

/** Seconds on the clock, and CPU seconds of the child processes that ended meanwhile. */
export async function timed(work) {
  const [started, before] = [performance.now(), childrenCpu()];
  const result = await work();
  return { result, seconds: (performance.now() - started) / 1000, cpu: childrenCpu() - before };
}

/** The peak, in MB, of the tree's proportional set size, which counts a shared page once. Sampling slows the command. */
export async function peakMemory(child) {
  let peak = 0;
  const sampler = setInterval(() => {
    const total = treeOf(child.pid).reduce((sum, pid) => sum + pssOf(pid), 0);
    peak = Math.max(peak, total);
  }, SAMPLE_MS);
  await child.finally(() => clearInterval(sampler));
  return (peak * 1024) / 1e6;
}

export function median(values) {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

export function describeMachine() {
  return `${availableParallelism()} x ${cpus()[0].model}; load ${loadavg()[0].toFixed(1)}; Node ${process.version}`;
}

export function printTable([head, ...rows]) {
  console.log(`\n| ${head.join(" | ")} |\n|${"---|".repeat(head.length)}`);
  for (const row of rows) console.log(`| ${row.join(" | ")} |`);
  console.log();
}

function childrenCpu() {
  const [user, system] = readFileSync("/proc/self/stat", "utf8").split(") ")[1].split(" ").slice(13);
  return (Number(user) + Number(system)) / 100;
}

function treeOf(pid) {
  const childrenOf = (task) => readFileSync(`/proc/${pid}/task/${task}/children`, "utf8").match(/\d+/g) ?? [];
  return [pid, ...unlessEnded(() => readdirSync(`/proc/${pid}/task`).flatMap(childrenOf), []).flatMap(treeOf)];
}

function pssOf(pid) {
  return unlessEnded(
    () => Number(/^Pss: +(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, "utf8"))?.[1] ?? 0),
    0,
  );
}

function unlessEnded(read, otherwise) {
  try {
    return read();
  } catch (error) {
    if (error.code === "ENOENT" || error.code === "ESRCH") return otherwise;
    throw error;
  }
}
