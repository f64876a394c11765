import { existsSync } from "node:fs";
import { join } from "node:path";
import { openActor } from "../actor/open.js";
import { loadProfile } from "../actor/profile.js";
import type { Halt, OpenActor } from "../actor/types.js";
import type { ArmSettings } from "../arms/settings.js";
import { isPythonBenchmark, pythonBenchmark } from "../bench/python.js";
import { UsageError } from "../config/errors.js";
import { readJson, writeWhole } from "../config/files.js";
import { observesScreenshots } from "../ledger/manifest.js";
import { stop } from "../run/halt.js";
import { type Prepared, prepare } from "../run/prepare.js";
import { openSession, type RunControls, type Session } from "../run/session.js";
import { type RunOptions, readSettings } from "../run/settings.js";
import { openProposer } from "./ask.js";
import { Budget } from "./budget.js";
import { versionOf } from "./edit.js";
import { Halted, openLab, spentIn } from "./lab.js";
import { type Lineage, lineageOf } from "./lineage.js";
import { writeFrozen } from "./output.js";
import type { Search } from "./round.js";
import { type Searched, searchTrain, select } from "./search.js";
import { rsi } from "./strategies/rsi.js";
import { selfHarness } from "./strategies/self-harness.js";
import { OutOfBudget, type Situation, type Strategy } from "./types.js";

const STRATEGIES: Record<string, Strategy> = { rsi, "self-harness": selfHarness };
const DEFAULT_BUDGET = 2_000_000;

export type ImproveOptions = RunOptions & { readonly strategy?: string; readonly optimizer?: string };

export type Improved =
  | { readonly kind: "frozen"; readonly out: string; readonly lineage: Lineage; readonly files: readonly string[] }
  | (Halt & { readonly out: string });

/** Searches for a better arm on train, tests one finalist on validation, and freezes the result. It resumes. */
export async function improve(
  { strategy: name = "rsi", optimizer, ...options }: ImproveOptions,
  controls: RunControls & { readonly onSpent?: (spent: number, budget: number) => void } = {},
): Promise<Improved> {
  const strategy = Object.hasOwn(STRATEGIES, name) ? STRATEGIES[name] : undefined;
  if (!strategy) throw new UsageError(`unknown strategy "${name}": choose from ${Object.keys(STRATEGIES).join(", ")}`);
  const settings = readSettings({ ...options, split: "train", repeats: 1 }, { arms: ["chisel"] });
  const prepared = sealed(await prepare(settings));
  const original = originalOf(prepared);
  const out = settings.out ?? join("runs", `${prepared.benchmark.name}-${name}`);
  const profile = optimizer === undefined ? prepared.profile : await loadProfile({ actor: optimizer });
  const total = settings.budget ?? DEFAULT_BUDGET;
  const budget = new Budget(total, await spentIn(out));

  const session = await openSession(prepared, {
    ...controls,
    onProgress: () => controls.onSpent?.(budget.spent, total),
  });
  let own: OpenActor | undefined;
  const ready: Session["ready"] = async () => {
    if (optimizer !== undefined) own ??= await openActor(profile);
    return { ...(await session.ready()), ...(own && { actor: own.actor }) };
  };
  let proposer: Awaited<ReturnType<typeof openProposer>> | undefined;
  try {
    proposer = await openProposer(out, prepared.plan, { profile, ready }, budget);
    const lab = openLab({ out, prepared, session, budget, ask: proposer.ask });
    const search = { lab, strategy, situation: situationOf(prepared), original };
    const searched = await chooseFinalist(search, out, name);
    const selection = searched.finalist.name === original.name ? null : await select(search, searched.finalist);
    const lineage = lineageOf({
      strategy: name,
      goal: strategy.goal,
      original,
      searched,
      selection,
      tokens: budget.spent,
    });
    writeWhole(join(out, "lineage.json"), `${JSON.stringify(lineage, null, 2)}\n`);
    const { data_sha256, partition, actor } = prepared.plan.experiment;
    const { tokens, saved_per_task } = lineage;
    const development = { data_sha256, partition_sha256: partition.sha256, model: actor.model, tokens, saved_per_task };
    return {
      kind: "frozen",
      out,
      lineage,
      files: writeFrozen(out, lineage.improved ? searched.finalist : original, development),
    };
  } catch (error) {
    if (error instanceof Halted) return { ...error.halt, out };
    if (error instanceof OutOfBudget)
      return { ...stop("the budget ran out in the final selection; raise --budget"), out };
    throw error;
  } finally {
    proposer?.close();
    await Promise.all([session.close(), own?.close()]);
  }
}

/** The finalist is written down before validation is touched, so that no later command can put a second one to it. */
async function chooseFinalist(search: Search, out: string, strategy: string): Promise<Searched> {
  const file = join(out, "finalist.json");
  const origin = `${strategy} from ${search.original.name}`;
  if (existsSync(file)) {
    const chosen = readJson(file) as Searched & { origin: string };
    if (chosen.origin === origin) return chosen;
    throw new UsageError(`${out} holds the search ${chosen.origin}, not ${origin}: use another --out`);
  }
  const searched = await searchTrain(search);
  if (searched.finalist.name !== search.original.name) writeWhole(file, JSON.stringify({ origin, ...searched }));
  return searched;
}

/** Drops the test tasks, so that nothing in the search can open or read one. */
function sealed(prepared: Prepared): Prepared {
  const { benchmark } = prepared;
  if (benchmark.partition.validation.length === 0)
    throw new UsageError(`${benchmark.name} has no validation tasks to select on`);
  if (!isPythonBenchmark(benchmark)) return prepared;
  const open = new Set([...benchmark.partition.train, ...benchmark.partition.validation]);
  const tasks = benchmark.tasks.filter(({ id }) => open.has(id));
  return { ...prepared, benchmark: pythonBenchmark({ ...benchmark, tasks }) };
}

function originalOf({ arms }: Prepared): ReturnType<typeof versionOf> {
  const [arm] = arms;
  if (!arm || arms.length > 1)
    throw new UsageError(`a search starts from one arm, and ${arms.length} were named: use --arm`);
  if ("module" in arm.record.settings)
    throw new UsageError(`${arm.record.source} is a module, and a search edits only YAML`);
  return versionOf(arm.record.settings as ArmSettings);
}

function situationOf({ benchmark: { protocol }, profile, host, arms }: Prepared): Situation {
  const page = "observe" in protocol;
  const dialect = arms[0]?.record.settings.one_call ? "text" : profile.dialect;
  const set = dialect === "text" && observesScreenshots(protocol) ? "text_with_screenshot" : dialect;
  return {
    prompts: `${page ? "page_prompts" : "prompts"}.${set}`,
    page,
    outsideHost: host.record.name !== "builtin",
    canStopThinking: profile.thinks && profile.thinking !== null,
    underGrammar: profile.grammar === true && !profile.thinks && set === "text",
  };
}
