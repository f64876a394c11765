import { diagnoseActor } from "../actor/diagnose.js";
import { loadProfile } from "../actor/profile.js";
import { diagnoseBenchmark, diagnoseData } from "../bench/diagnose.js";
import { UsageError } from "../config/errors.js";
import type { Finding } from "../config/finding.js";
import { loadHost } from "../hosts/load.js";
import { type RunOptions, readSettings } from "../run/settings.js";
import { diagnoseSandbox } from "../sandbox/diagnose.js";
import { probe } from "./probe.js";

/** Checks what a run needs, one finding at a time. With `probing`, and all else in order, it tries the actor too. */
export async function* examine(options: RunOptions, probing: boolean): AsyncGenerator<Finding> {
  const { bench, ...settings } = readSettings(options, { bench: "" });
  const checks: [string, () => Promise<Finding[]> | Finding[]][] = [
    ["sandbox", () => diagnoseSandbox(settings.sandbox)],
    [
      "data",
      () => (bench ? diagnoseBenchmark(bench, settings.sandbox, { browser: settings.browser }) : diagnoseData()),
    ],
    ["host", () => diagnoseHost(settings.host)],
    ["actor", async () => diagnoseActor(await loadProfile({ ...settings, baseUrl: settings.base_url }))],
  ];
  let sound = true;
  for (const [name, check] of checks) {
    const findings = await attempt(name, check);
    sound &&= findings.every(({ status }) => status !== "fail");
    yield* findings;
  }
  if (!probing) return;
  if (sound) yield* await attempt("probe", () => probe({ ...settings, bench: bench || "starter" }));
  else yield { name: "probe", status: "warn", detail: "not run", fix: "mend the failures above first" };
}

async function diagnoseHost(reference: string): Promise<Finding[]> {
  const { name } = (await loadHost(reference)).record;
  return name === "builtin" ? [] : [{ name: "host", status: "ok", detail: `${name} is installed` }];
}

/** One broken part must not hide the state of the others. */
async function attempt(name: string, check: () => Promise<Finding[]> | Finding[]): Promise<Finding[]> {
  try {
    return await check();
  } catch (error) {
    if (error instanceof UsageError) return [{ name, status: "fail", detail: error.message }];
    throw error;
  }
}
