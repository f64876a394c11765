import type { Halt } from "../actor/types.js";
import { type Rig, runEpisode } from "../run/episode.js";
import { asOutage } from "../run/halt.js";
import type { Prepared } from "../run/prepare.js";
import { watchSetbacks } from "../run/setbacks.js";
import { RemoteJournal } from "./journal.js";
import type { Line } from "./line.js";
import { jobSchema } from "./protocol.js";

interface Table {
  readonly prepared: Prepared;
  readonly rig: Pick<Rig, "host" | "actor" | "onUsage">;
  readonly line: Line;
  /** The worker must take no more jobs. */
  onHalt(halt: Halt): void;
  onEnd(): void;
}

/** The episode is settled, another worker has it, or the run is stopping. */
class Denied extends Error {}

/** Gives the function that runs one job. What becomes of an episode that did not end is the coordinator's affair. */
export function player({ prepared, rig, line, onHalt, onEnd }: Table): (data: unknown) => Promise<void> {
  const { profile, limits, settings, arms, plan } = prepared;
  const tasks = new Set(plan.experiment.tasks);
  const fatalOf = watchSetbacks();
  return async (data) => {
    const job = jobSchema.safeParse(data).data;
    const arm = arms.find(({ name }) => name === job?.arm);
    if (!job || !arm || !tasks.has(job.task)) return;
    const journals: RemoteJournal[] = [];
    const nextJournal = async (): Promise<RemoteJournal> => {
      await journals.pop()?.release(null);
      const journal = new RemoteJournal(line, onHalt);
      journals.push(journal);
      if (await journal.claim(job)) return journal;
      throw new Denied();
    };
    const onServer: Rig["onServer"] = (server) => journals[0]?.see(server);
    let setback: string | null = null;
    try {
      const whole = { ...rig, profile, limits, seed: settings.seed, signal: line.over, onServer };
      const result = await runEpisode({ ...job, arm, nextJournal }, whole).catch(asOutage);
      if (line.over.aborted || journals[0]?.denied) return;
      const fatal = fatalOf(job.task, result);
      if (fatal) onHalt(fatal);
      else if (result.kind === "halt") setback = result.reason;
      else onEnd();
    } catch (error) {
      if (!(error instanceof Denied)) throw error;
    } finally {
      await journals[0]?.release(setback);
    }
  };
}
