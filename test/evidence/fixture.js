// Writes run directories with chosen figures. It is plain JavaScript over dist/ so that the benchmark can use it too.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fingerprint } from "../../dist/config/hash.js";
import { certify, graphHash } from "../../dist/graph/certificate.js";
import { genesis, seal } from "../../dist/ledger/chain.js";
import { readManifest, writeManifest } from "../../dist/ledger/manifest.js";
import { storeTranscript } from "../../dist/ledger/transcripts.js";

const graph = (write, execute) => ({ graph: { write, execute } });
export const SETTINGS = { native: graph(false, false), "cot-only": graph(true, false), chisel: graph(true, true) };
const INPUT = { native: 1000, "cot-only": 400, chisel: 400 };

/**
 * By default a run that passes every gate. `plan(arm, task, repeat)` gives the options of `attemptEvents`, a list of
 * them for several attempts, or an empty list for an episode that was never started. Tasks are numbered from 0.
 */
export function writeRun(dir, options = {}) {
  const { tasks = 60, arms = SETTINGS, plan = () => ({}), transcripts = true } = options;
  const manifest = manifestOf({ ...options, tasks, arms });
  const store = transcripts ? (value) => storeTranscript(dir, value) : fingerprint;
  writeManifest(dir, manifest);
  for (const [arm, settings] of Object.entries(arms)) {
    const entries = manifest.experiment.tasks.flatMap((task, index) =>
      Array.from({ length: manifest.experiment.repeats }, (_, at) => at + 1).flatMap((repeat) =>
        [plan(arm, index, repeat) ?? {}].flat().flatMap((given, tried) => {
          const defaults = { input: (INPUT[arm] ?? 400) + (index % 7), ...settings.graph, text: task };
          const events = attemptEvents({ ...defaults, ...given }, store);
          return events.map((event) => ({ arm, task, repeat, attempt: tried + 1, ...event }));
        }),
      ),
    );
    writeChain(dir, arm, entries);
  }
  return dir;
}

/** Changes a chain and seals it again, as a forger would: only the audit of its content can then object. */
export function forge(dir, arm, change) {
  const entries = linesOf(dir, arm).map((line) => JSON.parse(`{${line.slice(line.indexOf(",") + 1)}`));
  change(entries);
  writeChain(dir, arm, entries);
}

export function chainPath(dir, arm) {
  return join(dir, "ledger", `${arm}.jsonl`);
}

export function linesOf(dir, arm) {
  return readFileSync(chainPath(dir, arm), "utf8").trimEnd().split("\n");
}

function writeChain(dir, arm, entries) {
  let previous = genesis(readManifest(dir), arm);
  const lines = entries.map((entry) => {
    const { hash, line } = seal(previous, entry);
    previous = hash;
    return line;
  });
  mkdirSync(join(dir, "ledger"), { recursive: true });
  writeFileSync(chainPath(dir, arm), lines.join(""));
}

function manifestOf({ tasks, arms, family = (index) => index, experiment = {}, prices = null }) {
  const test = Array.from({ length: tasks }, (_, index) => `Task/${index}`);
  const families = Object.fromEntries(test.map((task, index) => [task, `family-${family(index)}`]));
  const lists = { train: [], validation: [], test, families };
  const record = (name, settings) => ({
    source: name,
    control: settings.graph.execute ? "cot-only" : null,
    settings,
    fingerprint: fingerprint(settings),
  });
  return {
    format: 1,
    hmm: "0.1.0",
    experiment: {
      benchmark: "fixture",
      data_sha256: fingerprint("fixture"),
      protocol: {},
      split: "test",
      limit: null,
      repeats: 1,
      seed: 0,
      epsilon: 0,
      actor: { model: "fixture", dialect: "tools", scripted: false },
      host: { name: "builtin", files: {} },
      sandbox: "bubblewrap",
      partition: { ...lists, sha256: fingerprint(lists) },
      tasks: test.slice(0, experiment.limit ?? tasks),
      ...experiment,
    },
    arms: Object.fromEntries(Object.entries(arms).map(([name, settings]) => [name, record(name, settings)])),
    prices,
    server: null,
    earlier_configurations: 2,
  };
}

/** Write, check, done: three calls, or one call and two substitutions. `failed` lists calls that precede the first. */
function attemptEvents(options, store) {
  const { input, output = 0, cached = 0, write, execute, text, failed = [], solved = true } = options;
  const { outcome = "done", abandoned = false, malformed = false, cutOff = false, printed = "passed" } = options;
  const events = [{ type: "start", at: "2027-01-01T00:00:00.000Z" }];
  const emit = (event) => events[events.push(event) - 1];
  let calls = 0;
  const send = (request, purpose, { bound = null, ...reply }) => {
    const body = store({ messages: [store({ role: "user", content: `${text} ${request}` })] });
    emit({ type: "call", call: ++calls, request, purpose, bound, body });
    emit({ type: "reply", call: calls, fault: null, usage: null, cut_off: false, ms: 100, message: null, ...reply });
  };
  const ask = (request, purpose, actions) => {
    const usage = input === null ? null : { input, output, cached, reasoning: null };
    send(request, purpose, {
      usage,
      bound: options.bound,
      cut_off: cutOff,
      message: store(`${text} reply ${request}`),
    });
    emit({ type: "decision", call: calls, actions, malformed });
  };
  const ran = (action, tool, args, effect, shown) =>
    emit({ type: "receipt", action, tool, args: store(args), effect, exit: 0, output: store(shown), partial: false });
  const check = { command: options.command ?? "python3 check.py" };
  const nodes = [
    { tool: "run", args: store(check), after: -1, guard: { kind: "exit", code: 0, not: false } },
    { tool: "done", args: store({}), after: 0, guard: { kind: "contains", text: store("passed"), not: false } },
  ];

  for (const reply of failed) send(1, "act", { fault: "server_error", ...reply });
  ask(1, "act", [1]);
  const authored = { call: calls, root: 1, nodes };
  const plan = write ? emit({ type: "graph", hash: graphHash(authored), ...authored }) : null;
  const written = ran(1, "write_file", { path: "solution.py", content: text }, "write", "");
  if (abandoned) return events;
  if (execute) {
    const step = { type: "substitution", graph: plan.hash, selector: null };
    const first = emit({ ...step, request: 2, node: 0, action: 2 });
    const checked = ran(2, "run", check, "check", printed);
    emit(certify(first, plan, written, checked));
    emit(certify(emit({ ...step, request: 3, node: 1, action: null }), plan, checked, null));
  } else {
    ask(2, "act", [2]);
    ran(2, "run", check, options.effect ?? "check", printed);
    ask(3, "close", []);
  }
  emit({ type: "end", outcome, score: solved === null ? null : { passed: solved ? 3 : 2, total: 3 }, ms: 500 });
  return events;
}
