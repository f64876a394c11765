import { join } from "node:path";
import type { Halt } from "../actor/types.js";
import type { Ending } from "../arms/types.js";
import { isPythonBenchmark, type PythonBenchmark, startJudge } from "../bench/python.js";
import { UsageError } from "../config/errors.js";
import { shuffled } from "../config/seeded.js";
import { CONDITIONS, type Condition } from "../evidence/loop.js";
import { sum } from "../evidence/numbers.js";
import { reasonToStop } from "../run/halt.js";
import type { Slot } from "../run/pending.js";
import { prepare } from "../run/prepare.js";
import { schedule } from "../run/schedule.js";
import type { RunControls, RunResult } from "../run/session.js";
import type { PythonTask } from "../score/types.js";
import { type Diary, readDiaries } from "./diary.js";
import { type Engine, type LoopOptions, readLoopSettings, type Setup, withEngine } from "./engine.js";
import { runEpisode } from "./episode.js";
import { git } from "./git.js";
import type { Bounds } from "./stop.js";
import { ANSWER_FILE, subjectOf } from "./tasks.js";

/** The episodes of one task. The loop comes first, since two of the controls are measured out by what it took. */
interface Job extends Slot {
  readonly given: PythonTask;
  readonly loop: Diary;
  readonly controls: readonly Diary[];
}

/** Runs the loop and its three controls on each task of a benchmark. The same options again resume. */
export async function loopBenchmark({ loops, patience, ...options }: LoopOptions, controls: RunControls = {}) {
  const { benchmark, arms, plan, ...prepared } = await prepare(readLoopSettings(options));
  const [arm] = arms;
  if (!arm || !isPythonBenchmark(benchmark)) {
    throw new UsageError(`the answers of ${benchmark.name} are not single Python programs: try --bench classeval`);
  }
  const protocol = { ...benchmark.protocol, partial_credit: true, loops, patience };
  const setup: Setup = {
    ...prepared,
    dir: prepared.settings.out ?? `${prepared.dir}-loop`,
    plan: { ...plan, experiment: { ...plan.experiment, protocol } },
    arm,
    conditions: CONDITIONS,
    fittings: { file: ANSWER_FILE },
  };
  const bounds = { loops, patience, tokens: Infinity };
  return withEngine(setup, controls, (engine) => settle({ setup, benchmark, bounds }, engine, controls));
}

async function settle(
  { setup, benchmark, bounds }: { setup: Setup; benchmark: PythonBenchmark; bounds: Bounds },
  engine: Engine,
  { onProgress }: RunControls,
): Promise<RunResult> {
  const { dir, settings, profile } = setup;
  const jobs = await jobsOf(setup, benchmark, engine);
  const pending = (job: Job): Diary[] => [job.loop, ...job.controls].filter(({ settled }) => !settled);
  const total = jobs.length * CONDITIONS.length;
  const tokens = sum(CONDITIONS, (name) => engine.directory.chain(name).books.tokens);
  const standing = { done: total - jobs.flatMap(pending).length, total, tokens };
  if (standing.done === total) return { dir, ...standing, halt: null };
  const advance = (field: "done" | "tokens", by: number): void => {
    standing[field] += by;
    onProgress?.(standing);
  };
  const repository = { dir: join(dir, "snapshots.git"), prefix: "" };
  await git(dir, ["init", "--quiet", "--bare", "--template=", "snapshots.git"]);
  const rig = await engine.ready((cost) => advance("tokens", cost));
  const judge = await startJudge(benchmark, "bubblewrap");
  engine.keep(judge.pool);
  const stage = engine.keep(await benchmark.start({ sandbox: "bubblewrap", ...engine.host.needs }));
  const mustStop = (): Halt | null => reasonToStop({ ...rig, abort: rig.signal }, standing.tokens, settings.budget);
  const work = async (job: Job): Promise<Ending | Halt> => {
    for (const diary of pending(job)) {
      const subject = subjectOf(job.given, diary.id, { dir, repository, stage, judge });
      const own = boundsOf(diary.id.arm as Condition, job.loop, bounds);
      const ending = mustStop() ?? (await runEpisode({ subject, diary, bounds: own, ceiling: Infinity }, rig));
      if (ending.kind === "halt") return ending;
      advance("done", 1);
    }
    return { kind: "end", outcome: "done" };
  };
  const rules = { concurrency: settings.concurrency ?? profile.concurrency, mustStop, resumed: standing.done > 0 };
  const halt = await schedule(
    jobs.filter((job) => pending(job).length > 0),
    work,
    rules,
  );
  return { dir, ...standing, halt };
}

async function jobsOf({ dir, plan }: Setup, benchmark: PythonBenchmark, { directory }: Engine): Promise<Job[]> {
  const { tasks, repeats, seed } = plan.experiment;
  const loopOf = await readDiaries(dir, directory, "loop");
  const names = CONDITIONS.filter((name) => name !== "loop");
  const controls = await Promise.all(names.map((name) => readDiaries(dir, directory, name)));
  const byId = new Map(benchmark.tasks.map((task) => [task.id, task]));
  const chosen = tasks.flatMap((id) => byId.get(id) ?? []);
  return Array.from({ length: repeats }).flatMap((_, index) =>
    chosen.map((given) => {
      const slot = { task: given.id, repeat: index + 1 };
      const order = shuffled(controls, `${seed} ${slot.task} ${slot.repeat}`);
      return { ...slot, given, loop: loopOf(slot), controls: order.map((diaryOf) => diaryOf(slot)) };
    }),
  );
}

function boundsOf(condition: Condition, loop: Diary, bounds: Bounds): Bounds {
  const none = { loops: Infinity, patience: Infinity, tokens: Infinity };
  return {
    "one-pass": { ...none, loops: 1 },
    "equal-loops": { ...none, loops: loop.snapshots.length },
    "equal-tokens": { ...none, tokens: Math.max(loop.tokens, 1) },
    loop: bounds,
  }[condition];
}
