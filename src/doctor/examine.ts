import { diagnoseActor } from "../actor/diagnose.js";
import { loadProfile } from "../actor/profile.js";
import { diagnoseBenchmark, diagnoseData } from "../bench/diagnose.js";
import { loadBenchmark } from "../bench/load.js";
import type { Benchmark } from "../bench/types.js";
import { UsageError } from "../config/errors.js";
import type { Finding } from "../config/finding.js";
import { loadHost } from "../hosts/load.js";
import { observesScreenshots } from "../ledger/manifest.js";
import { type RunOptions, type RunSettings, readSettings } from "../run/settings.js";
import { diagnoseSandbox } from "../sandbox/diagnose.js";

type Probe = (settings: RunSettings) => Promise<Finding[]>;

/** Checks what a run needs, one finding at a time. With all else in order, it then runs the `probe`, if given one. */
export async function* examine(options: RunOptions, probe?: Probe): AsyncGenerator<Finding> {
  const { bench, ...settings } = readSettings(options, { bench: "" });
  let benchmark: Benchmark | undefined;
  const data = async (): Promise<Finding[]> => {
    if (!bench) return diagnoseData();
    benchmark = await loadBenchmark(bench, { browser: settings.browser, observe: settings.observe });
    return diagnoseBenchmark(benchmark, settings.sandbox);
  };
  const actor = async (): Promise<Finding[]> => {
    const profile = await loadProfile({ ...settings, baseUrl: settings.base_url });
    benchmark?.admit?.(profile);
    return diagnoseActor(profile, { screenshots: benchmark && observesScreenshots(benchmark.protocol) });
  };
  const checks: [string, () => Promise<Finding[]> | Finding[]][] = [
    ["sandbox", () => diagnoseSandbox(settings.sandbox)],
    ["data", data],
    ["host", () => diagnoseHost(settings.host)],
    ["actor", actor],
  ];
  let sound = true;
  for (const [name, check] of checks) {
    const findings = await attempt(name, check);
    sound &&= findings.every(({ status }) => status !== "fail");
    yield* findings;
  }
  if (!probe) return;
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
