import { openActor } from "../actor/open.js";
import type { Answered, Halt } from "../actor/types.js";
import type { LoadedArm } from "../arms/load.js";
import { UsageError } from "../config/errors.js";
import { fingerprint } from "../config/hash.js";
import type { AttachedHost } from "../hosts/types.js";
import { type Directory, openDirectory, type Plan } from "../run/directory.js";
import type { Prepared } from "../run/prepare.js";
import type { RunControls } from "../run/session.js";
import { type RunOptions, type RunSettings, readSettings } from "../run/settings.js";
import { witness } from "../run/witness.js";
import { PROMPTS } from "./prompts.js";
import type { Rig } from "./types.js";
import { type Fittings, openWorkshop } from "./workshop.js";

export interface LoopOptions extends RunOptions {
  readonly loops: number;
  readonly patience: number;
}

export interface Setup extends Pick<Prepared, "dir" | "plan" | "host" | "profile" | "limits" | "settings"> {
  /** The arm that every role works under. */
  readonly arm: LoadedArm;
  readonly conditions: readonly string[];
  readonly fittings: Fittings;
}

export interface Engine {
  readonly directory: Directory;
  readonly host: AttachedHost;
  /** Has a thing closed together with the engine. */
  keep<Thing extends { close(): unknown }>(thing: Thing): Thing;
  /** The actor is opened on first use, since that can mean a download. */
  ready(onUsage: Rig["onUsage"]): Promise<Rig>;
}

export function readLoopSettings(options: RunOptions): RunSettings {
  const settings = readSettings(options, { arms: ["native"] });
  if (settings.arms.length > 1) throw new UsageError("all roles work under one arm: give --arm a single name");
  if (settings.sandbox === "none") throw new UsageError("hmm loop needs the sandbox, which alone enforces the roles");
  if (settings.shard ?? settings.queue) throw new UsageError("hmm loop runs on one machine: leave out shard and queue");
  return settings;
}

/** Opens the host, the sandboxes and the run directory, whose arms are the conditions, for the length of `use`. */
export async function withEngine<T>(setup: Setup, controls: RunControls, use: (engine: Engine) => Promise<T>) {
  const { dir, arm, profile, limits, settings, fittings } = setup;
  const closers: (() => unknown)[] = [];
  const keep: Engine["keep"] = (thing) => {
    closers.unshift(() => thing.close());
    return thing;
  };
  try {
    const text = profile.dialect === "text" || arm.record.settings.one_call === true;
    const host = keep(await setup.host.attach({ sandbox: "bubblewrap", text }));
    const mounts = [...(host.needs.mounts ?? []), ...(fittings.mounts ?? [])];
    const workshop = keep(await openWorkshop({ ...fittings, ...host.needs, mounts }));
    const directory = keep(await openDirectory(dir, planOf(setup)));
    controls.onOpen?.(dir);
    const { see, recorded } = witness(dir, directory.manifest);
    closers.unshift(recorded);
    const ready: Engine["ready"] = async (onUsage) => {
      const { actor } = keep(await openActor(profile));
      const { drain, abort: signal = new AbortController().signal } = controls.listen?.() ?? {};
      let objected: Halt | null = null;
      const onServer = (server: Answered["server"]): void => {
        objected ??= see(server);
      };
      const watchers = { signal, drain, onUsage, onServer, objection: () => objected };
      return { arm, host, workshop, actor, profile, limits, seed: settings.seed, ...watchers };
    };
    return await use({ directory, host, keep, ready });
  } finally {
    for (const close of closers) await close();
  }
}

function planOf({ plan, arm, conditions }: Setup): Plan {
  const protocol = { ...plan.experiment.protocol, arm: arm.name, loop_prompts: fingerprint(PROMPTS) };
  const arms = Object.fromEntries(conditions.map((name) => [name, { ...arm.record, control: null }]));
  return { ...plan, experiment: { ...plan.experiment, protocol }, arms };
}
