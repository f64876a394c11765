import { join } from "node:path";
import { openMeter } from "../actor/meter.js";
import { describeActor, type Profile } from "../actor/profile.js";
import type { AssistantMessage } from "../actor/types.js";
import { fingerprint } from "../config/hash.js";
import { seedFor } from "../config/seeded.js";
import { episodeKey } from "../ledger/chain.js";
import { readChain } from "../ledger/reader.js";
import { spentOn } from "../run/books.js";
import { type Directory, openDirectory, type Plan } from "../run/directory.js";
import { stop } from "../run/halt.js";
import type { Session } from "../run/session.js";
import type { Budget } from "./budget.js";
import { stored } from "./cases.js";
import { type Bench, Halted } from "./lab.js";

const ARM = "proposer";

interface Proposer {
  readonly profile: Profile;
  readonly ready: Session["ready"];
}

/** Meters the proposer in a run directory of its own, where each question is an episode and is paid for once. */
export async function openProposer(
  out: string,
  { experiment, prices }: Plan,
  { profile, ready }: Proposer,
  budget: Budget,
): Promise<{ ask: Bench["ask"]; close: Directory["close"] }> {
  const dir = join(out, ARM);
  const directory = await openDirectory(dir, {
    experiment: { ...experiment, actor: describeActor(profile), limit: null, tasks: [] },
    arms: { [ARM]: { source: ARM, control: null, settings: {}, fingerprint: fingerprint({}) } },
    prices: profile.prices ?? prices,
    earlier_configurations: null,
  });
  const { books, writer } = directory.chain(ARM);
  const answers = new Map<string, { text: string; tokens: number }>();
  const recall = (): Promise<unknown> =>
    readChain(dir, directory.manifest, ARM, (attempt) => {
      if (attempt.events.at(-1)?.type !== "end") return;
      const reply = attempt.events.filter((event) => event.type === "reply").at(-1);
      // Half a sentence is no proposal.
      const text = reply?.cut_off ? "" : (stored<AssistantMessage>(dir, reply?.message)?.content ?? "");
      answers.set(attempt.task, { text, tokens: spentOn(attempt) });
    });

  const pay = async (task: string, content: string): Promise<void> => {
    const { actor, signal, drain } = await ready();
    if (drain?.aborted) throw new Halted(stop("interrupted"));
    const attempt = (books.episodes.get(episodeKey({ task, repeat: 1 }))?.attempts ?? 0) + 1;
    const journal = budget.oversee(writer.journal({ arm: ARM, task, repeat: 1, attempt }));
    const started = performance.now();
    journal.record({ type: "start", at: new Date().toISOString() });
    const meter = openMeter({ actor, profile, journal, signal, seed: seedFor(`${experiment.seed} ${task}`) });
    const reply = await meter({ messages: [{ role: "user", content }] }, { request: 1, purpose: "side" });
    if (reply.kind === "halt") throw new Halted(reply);
    const ms = Math.round(performance.now() - started);
    journal.record({ type: "end", outcome: reply.kind === "overflow" ? "overflow" : "done", score: null, ms });
    await recall();
  };

  await recall();
  return {
    async ask(prompt) {
      const task = `question/${fingerprint(prompt).slice(0, 16)}`;
      if (!answers.has(task)) await pay(task, prompt);
      return answers.get(task) ?? { text: "", tokens: 0 };
    },
    close: directory.close,
  };
}
