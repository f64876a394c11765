import { z } from "zod";
import { loadProfile, type Profile } from "../actor/profile.js";
import { BENCHMARK_NAMES } from "../bench/load.js";
import { UsageError } from "../config/errors.js";
import { brief } from "../config/objects.js";
import { VERSION } from "../config/version.js";
import { shippedNames } from "../config/yaml.js";
import { firstDifference } from "../ledger/difference.js";
import { type Prepared, prepare } from "../run/prepare.js";
import type { RunSettings } from "../run/settings.js";
import { actorPart, decode, type Offer, offerSchema, runPart } from "./protocol.js";

/** What a worker's own user chose. `bench` is empty if they named none, and `arms` maps names to references. */
export interface Own {
  readonly settings: RunSettings;
  readonly arms: ReadonlyMap<string, string>;
}

/** What a coordinator tells workers of its run. It holds no key and no address. */
export function offerOf({ settings, profile, plan }: Prepared, concurrency: number): Offer {
  return {
    hmm: VERSION,
    since: Date.now(),
    bench: BENCHMARK_NAMES.includes(settings.bench) ? settings.bench : null,
    embedded: profile.source.kind !== "endpoint",
    concurrency,
    settings: runPart.parse(settings),
    actor: actorPart.parse(profile),
    experiment: plan.experiment,
    arms: plan.arms,
  };
}

/**
 * Sets the run up from this machine's own files, and throws a UsageError unless that gives the same experiment.
 * An offer can name only what ships with hmm: paths, hosts, addresses and the sandbox are the worker's to choose.
 */
export async function accept(text: string, own: Own): Promise<{ offer: Offer; prepared: Prepared }> {
  const { hmm } = decode(z.object({ hmm: z.string() }), text) ?? {};
  if (hmm !== VERSION) throw new UsageError(`its version of hmm is ${brief(hmm)}, and the worker's "${VERSION}"`);
  const offer = decode(offerSchema, text);
  if (!offer) throw new UsageError("its settings cannot be read: install the same build of hmm on both sides");
  const bench = own.settings.bench || BENCHMARK_NAMES.find((name) => name === offer.bench);
  if (!bench) throw new UsageError("it has tasks of its own: give the worker a copy with --bench");
  const arms = Object.keys(offer.arms).map((name) => {
    const reference = own.arms.get(name) ?? shippedNames("arms").find((shipped) => shipped === name);
    if (reference) return reference;
    throw new UsageError(`it has an arm of its own, ${brief(name)}: give the worker a copy with --arm`);
  });
  const { actor, base_url, model, dialect, host, sandbox, browser, host_files, observe } = own.settings;
  const settings = { ...offer.settings, observe: observe ?? offer.settings.observe, bench, arms };
  const profile = await profileFor(offer, { actor, baseUrl: base_url, model, dialect });
  const prepared = await prepare({ ...settings, host, sandbox, browser, host_files }, { profile });
  const change = firstDifference(offer, prepared.plan, Object.keys(offer.arms));
  if (!change) return { offer, prepared };
  const what = change.setting === "data_sha256" ? "data differs: its sha256" : change.setting;
  throw new UsageError(`its ${what} is ${brief(change.left)}, and the worker's ${brief(change.right)}`);
}

/** A worker without a profile of its own sends the run's sampling to its own address. */
async function profileFor({ actor, embedded }: Offer, own: Parameters<typeof loadProfile>[0]): Promise<Profile> {
  const dialect = own.dialect ?? actor.dialect;
  if (own.actor !== undefined || embedded) return loadProfile({ ...own, dialect });
  const profile = await loadProfile({ ...own, model: own.model ?? actor.model });
  return { ...profile, ...actor, dialect, model: profile.model };
}
