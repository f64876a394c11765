import { existsSync, realpathSync, rmSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { describeActor, loadProfile } from "../actor/profile.js";
import type { Halt } from "../actor/types.js";
import { loadArm } from "../arms/load.js";
import { DEFAULT_LIMITS, type Limits } from "../bench/limits.js";
import { givenPartition } from "../bench/partition.js";
import { UsageError } from "../config/errors.js";
import { sha256 } from "../config/hash.js";
import { merge } from "../config/objects.js";
import { loadHost } from "../hosts/load.js";
import type { EventOf } from "../ledger/events.js";
import { hasManifest } from "../ledger/manifest.js";
import { asOutage } from "../run/halt.js";
import type { RunControls } from "../run/session.js";
import { hashHostFiles } from "../run/stale.js";
import { type Diary, readDiaries } from "./diary.js";
import { type LoopOptions, readLoopSettings, type Setup, withEngine } from "./engine.js";
import { runEpisode } from "./episode.js";
import { isPlainPath, writeOut } from "./files.js";
import { descends, findRepository, readTree } from "./repository.js";
import { readSpec } from "./spec.js";
import { reasonToStop } from "./stop.js";
import type { Subject } from "./types.js";
import type { Fittings } from "./workshop.js";

export interface ProjectOptions extends LoopOptions {
  readonly spec: string;
  readonly dir?: string;
  readonly file?: string;
  readonly mount?: readonly string[];
}

export interface ProjectControls extends RunControls {
  /** Called when a first loop begins, with the commit that it starts from. */
  readonly onStart?: (commit: string, requirements: number) => void;
  /** Called when there is earlier work. `behind` says that the checkout has commits which that work lacks. */
  readonly onResume?: (dir: string, behind: boolean) => void;
  readonly onSnapshot?: (snapshot: EventOf<"snapshot">, tokens: number) => void;
}

export interface ProjectResult extends Pick<Diary, "snapshots" | "verdict" | "tokens"> {
  readonly dir: string;
  readonly halt: Halt | null;
  readonly branch: string | null;
}

const TASK = "project";
const WORK_TREE = "worktree";
const STEPS = 50;
/** For each command. Compilers and test runners start threads for every core. */
const LIMITS = { cpuSeconds: 120, wallSeconds: 120, memoryBytes: 2 ** 32, diskBytes: 2 ** 30, processes: 1024 };

/** Develops a user's project towards a specification. The same options again resume, and higher bounds go on. */
export async function loopProject(options: ProjectOptions, controls: ProjectControls = {}): Promise<ProjectResult> {
  const { setup, subject, head } = await prepareProject(options);
  const { dir, settings } = setup;
  const ceiling = settings.budget ?? Infinity;
  const bounds = { loops: options.loops, patience: options.patience, tokens: ceiling };
  return withEngine(setup, controls, async ({ directory, ready }) => {
    const diary = (await readDiaries(dir, directory, "loop"))({ task: TASK, repeat: 1 });
    const earlier = diary.state();
    if (earlier) controls.onResume?.(dir, !(await descends(subject.repository, earlier.commit, head)));
    else controls.onStart?.(head, subject.requirements.length);
    const onUsage = () =>
      controls.onProgress?.({ done: diary.snapshots.length, total: bounds.loops, tokens: diary.tokens });
    const onSnapshot = (snapshot: EventOf<"snapshot">) => controls.onSnapshot?.(snapshot, diary.tokens);
    const episode = { subject, diary, bounds, ceiling, onSnapshot };
    const over = diary.settled && reasonToStop(diary, bounds) === diary.verdict?.reason;
    const ending = over ? null : await runEpisode(episode, await ready(onUsage)).catch(asOutage);
    const state = diary.state();
    if (ending && state?.branch) {
      rmSync(join(dir, WORK_TREE), { recursive: true, force: true });
      writeOut(join(dir, WORK_TREE), (await readTree(subject.repository, state.commit)).files);
    }
    const { snapshots, verdict, tokens } = diary;
    return {
      dir,
      halt: ending?.kind === "halt" ? ending : null,
      branch: state?.branch ?? null,
      snapshots,
      verdict,
      tokens,
    };
  });
}

async function prepareProject(options: ProjectOptions) {
  const { spec: path, dir: project = ".", file = null, mount = [], loops: _, patience: __, ...flags } = options;
  const settings = readLoopSettings({ ...flags, bench: TASK });
  const { spec, requirements } = readSpec(path);
  const { repository, head, gitDir } = await findRepository(project);
  const profile = await loadProfile({ ...settings, baseUrl: settings.base_url });
  if (file === null && profile.dialect === "text") {
    throw new UsageError("in the text dialect a code block writes one file: name it with --file");
  }
  if (file !== null && !isPlainPath(file))
    throw new UsageError(`--file ${file} must be a plain path from the project's top`);
  const [host, arm] = [await loadHost(settings.host), await loadArm(settings.arms[0] ?? "")];
  const limits = merge({ ...DEFAULT_LIMITS, steps: STEPS }, settings.limits) as Limits;
  const experiment = {
    ...{ benchmark: TASK, data_sha256: sha256(spec), protocol: { file, folder: repository.prefix } },
    ...{ split: "all" as const, limit: null, repeats: 1, seed: settings.seed, epsilon: 0, sandbox: settings.sandbox },
    actor: describeActor(profile),
    host: { ...host.record, limits, files: await hashHostFiles(settings.host_files) },
    partition: givenPartition([{ id: TASK, family: TASK }], () => "train"),
    tasks: [TASK],
  };
  // Inside git's own folder, the run adds nothing to the checkout.
  const dir = settings.out ?? join(gitDir, "hmm", `loop-${sha256(repository.prefix + spec).slice(0, 8)}`);
  if (!hasManifest(dir) && existsSync(join(dir, WORK_TREE))) {
    throw new UsageError(`${join(dir, WORK_TREE)} would be overwritten: use another --out`);
  }
  const plan = { experiment, arms: {}, prices: profile.prices, earlier_configurations: null };
  const fittings = { ...mountsOf(mount, project), limits: LIMITS, file: file ?? "" };
  const setup: Setup = { dir, plan, host, arm, profile, limits, settings, conditions: ["loop"], fittings };
  const subject: Subject = {
    spec,
    requirements,
    file,
    repository,
    branch: "hmm-loop",
    notes: join(dir, "loops"),
    base: async () => head,
  };
  return { setup, subject, head };
}

/** A mount that lies in the project, such as node_modules, is linked into each copy at the same place. */
function mountsOf(given: readonly string[], project: string): Pick<Fittings, "mounts" | "links" | "path"> {
  const links = given.map((mount) => {
    if (!existsSync(mount)) throw new UsageError(`the mount ${mount} does not exist`);
    return { path: relative(project, resolve(mount)), link: realpathSync(mount) };
  });
  const mounts = links.map(({ link }) => link);
  const path = mounts.flatMap((mount) => [join(mount, "bin"), join(mount, ".bin")].filter(existsSync));
  return { mounts, path, links: links.filter((link) => isPlainPath(link.path)) };
}
