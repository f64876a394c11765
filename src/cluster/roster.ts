import type { Halt } from "../actor/types.js";
import { stop } from "../run/halt.js";
import { haltAt, type Setback } from "../run/setbacks.js";
import type { Witness } from "../run/witness.js";
import { type Clerk, nameOf } from "./clerk.js";
import type { Answer, Events, Job, Report, Timing } from "./protocol.js";

interface Setup {
  readonly clerk: Clerk;
  readonly see: Witness["see"];
  readonly timing: Timing;
  readonly note: (text: string) => void;
}

/** Knows the workers, answers their reports, and tells the user what becomes of them. */
export class Roster {
  readonly #setup: Setup;
  /** When each worker was last heard. */
  readonly #present = new Map<string, number>();
  /** Workers whose endpoint serves another model. */
  readonly #barred = new Map<string, Halt>();
  /** Episodes whose calls failed while their worker was otherwise well. They wait for the next command. */
  readonly #aside = new Map<string, Setback & { readonly worker: string }>();
  readonly #stopped = new Set<string>();
  /** Why a worker last stopped, unless a sound one has been heard since. */
  #trouble: Halt | null = null;
  #attended = performance.now();

  constructor(setup: Setup) {
    this.#setup = setup;
  }

  get size(): number {
    return this.#present.size;
  }

  /** `open` says that episodes may still start. Null is no answer yet. */
  take({ worker, ask, news }: Report, open: boolean): Omit<Answer, "ask"> | null {
    const { clerk, note } = this.#setup;
    if (news.type === "refuse") note(`Worker ${worker} refuses this run: ${news.reason}`);
    else if (news.type === "leave") this.#present.delete(worker);
    else this.#hear(worker);
    if (news.type === "here") clerk.hear(news.tokens);
    if (news.type === "stop") this.#stop(worker, news.halt);
    let granted: boolean | null = false;
    if (news.type === "events") granted = this.#enter(worker, news, ask !== undefined);
    if (news.type === "claim") {
      const { token, job } = news;
      const welcome = open && !this.#barred.has(worker) && !this.#aside.has(nameOf(job));
      granted = clerk.jobOf(token) !== undefined || (welcome && clerk.claim(job, token));
    }
    return granted === null ? null : { granted, halt: this.#barred.get(worker) };
  }

  /** The first jobs that a worker could start now. */
  offerable(most: number): Job[] {
    const jobs: Job[] = [];
    for (const job of this.#setup.clerk.free()) {
      if (!this.#aside.has(nameOf(job)) && jobs.push(job) === most) break;
    }
    return jobs;
  }

  /** Notices silent workers, and says why the run can get no further, if that is so. */
  review(): Halt | null {
    const { clerk, timing, note } = this.#setup;
    const now = performance.now();
    for (const [worker, heard] of this.#present) {
      if (now - heard < timing.lease) continue;
      this.#present.delete(worker);
      note(`Worker ${worker} has gone silent. Its episodes go to other workers.`);
    }
    if (this.#present.size > 0) this.#attended = now;
    if (clerk.unsettled === this.#aside.size) return haltAt([...this.#aside.values()]);
    return now - this.#attended > timing.patience ? this.#trouble : null;
  }

  /** Silence during an outage of Redis says nothing about a worker. */
  forgive(): void {
    this.#setup.clerk.hear();
    this.#attended = performance.now();
    for (const worker of this.#present.keys()) this.#hear(worker);
  }

  #hear(worker: string): void {
    if (!this.#present.has(worker)) this.#setup.note(`Worker ${worker} has joined.`);
    this.#present.set(worker, performance.now());
    if (!this.#stopped.has(worker)) this.#trouble = null;
  }

  /** The fault was the worker's after all, so others may try what failed there. */
  #stop(worker: string, halt: Halt): void {
    this.#setup.note(`Worker ${worker} stops: ${halt.reason}`);
    this.#stopped.add(worker);
    this.#trouble = { ...halt, reason: `no worker is left, and ${worker} stopped: ${halt.reason}` };
    for (const [name, setback] of this.#aside) if (setback.worker === worker) this.#aside.delete(name);
  }

  #enter(worker: string, events: Events, asked: boolean): boolean | null {
    const { clerk, see } = this.#setup;
    const { token, servers, release } = events;
    const objection = servers.map(see).find((halt) => halt !== null);
    if (objection) this.#barred.set(worker, objection);
    const job = clerk.jobOf(token);
    const granted = clerk.enter(events, !this.#barred.has(worker));
    if (granted && job && release?.setback && !this.#stopped.has(worker)) {
      this.#aside.set(nameOf(job), { task: job.task, halt: stop(release.setback), worker });
    }
    if ((granted && release) || (granted === false && asked)) clerk.release(token);
    return granted;
  }
}
