import { join } from "node:path";
import type { Halt } from "../actor/types.js";
import { loadArm } from "../arms/load.js";
import { hasManifest, readManifest } from "../ledger/manifest.js";
import { type Attempt, chainsOf, readChain } from "../ledger/reader.js";
import { readBooks } from "../run/books.js";
import type { Plan } from "../run/directory.js";
import type { Prepared } from "../run/prepare.js";
import type { Session } from "../run/session.js";
import type { Budget } from "./budget.js";
import { caseOf, resultOf, writesOf } from "./cases.js";
import { writeVersion } from "./output.js";
import { Answers } from "./quotes.js";
import { ROUNDS } from "./search.js";
import type { Lab, Result, Version } from "./types.js";

/** The search cannot go on for now, and resumes with the same command. */
export class Halted extends Error {
  readonly halt: Halt;

  constructor(halt: Halt) {
    super(halt.reason);
    this.halt = halt;
  }
}

export interface Bench {
  readonly out: string;
  readonly prepared: Prepared;
  readonly session: Session;
  readonly budget: Budget;
  /** Gives the proposer's reply, and what it cost when it was first asked. */
  ask(prompt: string): Promise<{ text: string; tokens: number }>;
}

/**
 * Episodes go into ordinary run directories, train/ and validation/, with each version as an arm. Nothing else is
 * stored: a resumed search takes the same steps again, and finds their results there.
 */
export function openLab({ out, prepared, session, budget, ask }: Bench): Lab {
  const { partition } = prepared.benchmark;
  const familiesOf = (tasks: readonly string[]): Map<string, string> =>
    new Map(tasks.map((task) => [task, partition.families[task] ?? task]));
  const [train, validation] = [familiesOf(prepared.plan.experiment.tasks), familiesOf(partition.validation)];
  const answers = new Answers(prepared.benchmark);
  const total = budget.limit;
  // Each call under way holds its bound, so a small budget cannot carry many at once.
  const room = Math.floor(total / 20 / (prepared.profile.max_tokens + 4096));
  const concurrency = Math.max(1, Math.min(room, prepared.settings.concurrency ?? prepared.profile.concurrency));
  const headroom = concurrency * (prepared.profile.max_tokens + 4096);
  // Plans rest on the cost of the steps taken so far, not on the ledger's total, which is further ahead on a resume.
  const charged = new Map<string, number>();
  let reserved = 0;

  const measure: Lab["measure"] = async (versions, tasks, repeat) => {
    const split = tasks.every((task) => train.has(task)) ? "train" : "validation";
    if (split === "validation" && !tasks.every((task) => validation.has(task))) throw new Error("a task is sealed");
    const dir = join(out, split);
    const arms = await Promise.all(versions.map((version) => loadArm(writeVersion(out, version))));
    const plan = planOf(prepared, split, Object.fromEntries(arms.map(({ name, record }) => [name, record])));
    const slots = tasks.map((task) => ({ task, repeat }));
    const { halt } = await session.settle({ dir, plan, arms, slots, concurrency, oversee: budget.oversee });
    if (halt) throw new Halted(halt);
    const lists = await Promise.all(versions.map((version) => settled(dir, version, tasks, repeat)));
    return lists.map((list) =>
      list.map(({ attempt, result }) => {
        charged.set(`${attempt.arm} ${repeat} ${attempt.task}`, result.tokens);
        return result;
      }),
    );
  };

  return {
    train,
    validation,
    measure,
    quotes: answers.quotedIn,
    async cases(version, tasks, round) {
      const dir = join(out, "train");
      return (await settled(dir, version, tasks, round)).map(({ attempt, result }) => {
        if (result.solved) for (const text of writesOf(dir, attempt)) answers.add(text);
        return caseOf(dir, attempt, result);
      });
    },
    async ask(prompt) {
      const { text, tokens } = await ask(prompt);
      charged.set(prompt, tokens);
      return text;
    },
    reserve(tokens) {
      reserved = tokens === 0 ? 0 : Math.max(reserved, tokens + headroom);
      budget.limit = total - reserved;
      return [...charged.values()].reduce((left, cost) => left - cost, budget.limit - headroom);
    },
  };
}

/** Every token in a search's folder, by its ledgers. */
export async function spentIn(out: string): Promise<number> {
  let tokens = 0;
  for (const dir of ["train", "validation", "proposer"].map((name) => join(out, name)).filter(hasManifest)) {
    for (const chain of chainsOf(dir)) tokens += (await readBooks(dir, readManifest(dir), chain)).tokens;
  }
  return tokens;
}

function planOf({ plan, benchmark }: Prepared, split: "train" | "validation", arms: Plan["arms"]): Plan {
  const own = split === "train" ? { repeats: ROUNDS } : { split, limit: null, tasks: benchmark.partition.validation };
  return { ...plan, arms, experiment: { ...plan.experiment, ...own } };
}

async function settled(
  dir: string,
  { name }: Version,
  tasks: readonly string[],
  repeat: number,
): Promise<{ attempt: Attempt; result: Result }[]> {
  const found = new Map<string, { attempt: Attempt; result: Result }>();
  await readChain(dir, readManifest(dir), name, (attempt) => {
    const result = resultOf(attempt);
    if (result && attempt.repeat === repeat) found.set(attempt.task, { attempt, result });
  });
  return tasks.flatMap((task) => found.get(task) ?? []);
}
