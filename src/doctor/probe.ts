import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Finding } from "../config/finding.js";
import { isRecord } from "../config/objects.js";
import type { Event, EventOf } from "../ledger/events.js";
import { readManifest, tasksOf } from "../ledger/manifest.js";
import { chainsOf, readChain } from "../ledger/reader.js";
import { readTranscript } from "../ledger/transcripts.js";
import { run } from "../run/run.js";
import type { RunControls } from "../run/session.js";
import type { RunSettings } from "../run/settings.js";
import { duration } from "../terminal/progress.js";

const TASKS = 5;

/** Runs the arms on five train tasks, and reports how the actor behaves and what the full run would take. */
export async function probe(settings: RunSettings, controls: RunControls): Promise<Finding[]> {
  const out = mkdtempSync(join(tmpdir(), "hmm-probe-"));
  try {
    let started = 0;
    const listen = (): object => {
      started = performance.now();
      return controls.listen?.() ?? {};
    };
    const sample = { ...settings, split: "train", limit: TASKS, repeats: 1, out } as const;
    const { halt, tokens } = await run(sample, { ...controls, listen });
    const ms = performance.now() - started;
    if (halt) return [{ name: "probe", status: "fail", detail: halt.reason }];
    const manifest = readManifest(out);
    const events: Event[] = [];
    for (const chain of chainsOf(out))
      await readChain(out, manifest, chain, (attempt) => events.push(...attempt.events));
    const { partition, tasks, benchmark } = manifest.experiment;
    const full = Math.min(tasksOf(partition, settings.split).length, settings.limit ?? Infinity);
    const scale = (full * settings.repeats) / tasks.length;
    const detail =
      `${tasks.length} train tasks took ${tokens.toLocaleString("en-US")} tokens, so ${full} ${settings.split} tasks ` +
      `of ${benchmark} would take about ${Math.round(tokens * scale).toLocaleString("en-US")} and ${duration(ms * scale)}`;
    return [...behaviour(events, out), { name: "projection", status: "ok", detail }];
  } finally {
    rmSync(out, { recursive: true, force: true });
  }
}

function behaviour(events: readonly Event[], dir: string): Finding[] {
  const all = <Type extends Event["type"]>(type: Type): EventOf<Type>[] =>
    events.filter((event): event is EventOf<Type> => event.type === type);
  const replies = all("reply").filter(({ fault }) => fault === null);
  const decisions = all("decision");
  const acting = decisions.filter(({ actions, malformed }) => actions.length > 0 && !malformed).length;
  const malformed = decisions.filter((decision) => decision.malformed).length;
  const [graphs, dropped] = [all("graph").length, all("graph_dropped").length];
  const metered = replies.filter(({ usage }) => usage !== null).length;
  const thinking = replies.filter((reply) => thinks(reply, dir)).length;
  const cut = replies.filter((reply) => reply.cut_off).length;
  const ends = all("end");
  const late = ends.filter(({ outcome }) => outcome === "time_limit").length;
  const of = `of ${replies.length} replies`;
  return [
    finding("calls tools", `${acting} ${of} acted, ${malformed} were malformed`, {
      fail: acting === 0,
      warn: malformed * 10 > decisions.length,
      fix: "turn on the server's tool-call parser, or try the other --dialect",
    }),
    finding("writes graphs", `${graphs} written, ${dropped} dropped, ${all("certificate").length} substitutions`, {
      warn: graphs <= dropped,
      fix: "chisel saves nothing without graphs: try the other --dialect, or change the arm's prompts",
    }),
    finding("reports usage", `${metered} ${of}`, {
      fail: metered < replies.length,
      fix: "use a server that honours stream_options.include_usage",
    }),
    { name: "thinks", status: "ok", detail: `${thinking} ${of}` },
    finding("gets cut off", `${cut} ${of}`, {
      warn: cut * 10 > replies.length,
      fix: "raise the output cap in the actor's profile: over 10% fails the baselines gate",
    }),
    finding("ends in time", `${ends.length - late} of ${ends.length} episodes`, {
      warn: late > 0,
      fix: "raise limits.seconds in a --config file, or the results will depend on the server's speed",
    }),
  ];
}

function finding(
  name: string,
  detail: string,
  { fail, warn, fix }: { fail?: boolean; warn?: boolean; fix: string },
): Finding {
  return fail || warn ? { name, status: fail ? "fail" : "warn", detail, fix } : { name, status: "ok", detail };
}

function thinks({ usage, message }: EventOf<"reply">, dir: string): boolean {
  const stored = message === null ? null : readTranscript(dir, message);
  const said = stored?.kind === "found" && isRecord(stored.value) ? stored.value : {};
  return Boolean(usage?.reasoning || said.reasoning || said.reasoning_content);
}
