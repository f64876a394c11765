import { episodeKey } from "../ledger/chain.js";
import type { Journal } from "../ledger/writer.js";
import type { Directory } from "../run/directory.js";
import type { Events, Holds, Job } from "./protocol.js";

/** An episode that is not settled yet. */
interface Case {
  readonly job: Job;
  attempts: number;
  hold: Hold | null;
}

/** One worker's attempt at a case. It may call and settle only while it is that case's hold. */
interface Hold {
  readonly token: string;
  readonly attempt: number;
  readonly at: string;
  readonly case: Case;
  readonly journal: Journal;
  /** How many of the worker's entries the ledger has. */
  written: number;
  heard: number;
  /** The bounds of the calls that have no reply yet. */
  readonly open: Map<number, number>;
}

export function nameOf(job: Job): string {
  return `${job.arm} ${episodeKey(job)}`;
}

/** Decides whose attempt counts, and writes what workers report into the ledger, once. It does not know Redis. */
export class Clerk {
  readonly #directory: Directory;
  readonly #leaseMs: number;
  readonly #advance: (field: "done" | "tokens", by: number) => void;
  readonly #cases = new Map<string, Case>();
  readonly #holds = new Map<string, Hold>();

  constructor(
    directory: Directory,
    { jobs, leaseMs }: { jobs: readonly Job[]; leaseMs: number },
    advance: (field: "done" | "tokens", by: number) => void,
  ) {
    this.#directory = directory;
    this.#leaseMs = leaseMs;
    this.#advance = advance;
    for (const job of jobs)
      this.#cases.set(nameOf(job), { job, attempts: this.#tried(job)?.attempts ?? 0, hold: null });
  }

  get unsettled(): number {
    return this.#cases.size;
  }

  /** Whether any attempt is under way on a worker that still lives. */
  get busy(): boolean {
    return this.#current().some((hold) => this.#lives(hold));
  }

  *free(): Generator<Job> {
    for (const { job, hold } of this.#cases.values()) if (!this.#lives(hold)) yield job;
  }

  holds(): Holds {
    return this.#current().map(({ token, attempt, at, case: { job } }) => ({ token, job, attempt, at }));
  }

  /** Takes over the attempts that a killed coordinator had granted, where the ledger has not moved on since. */
  adopt(holds: Holds): void {
    for (const { job, ...holder } of holds) {
      const found = this.#cases.get(nameOf(job));
      const tried = found && this.#tried(job);
      // The first event, `start`, is the coordinator's own.
      if (found && tried?.at === holder.at) this.#grant(found, holder).written = tried.events - 1;
    }
  }

  hear(tokens: Iterable<string> = this.#holds.keys()): void {
    for (const token of tokens) {
      const hold = this.#holds.get(token);
      if (hold) hold.heard = performance.now();
    }
  }

  jobOf(token: string): Job | undefined {
    return this.#holds.get(token)?.case.job;
  }

  /** Starts a further attempt, unless the episode is settled or a living worker has it. */
  claim(job: Job, token: string): boolean {
    const found = this.#cases.get(nameOf(job));
    if (!found || this.#lives(found.hold)) return false;
    if (found.hold) this.#charge(found.hold);
    const { journal, at } = this.#grant(found, { token, attempt: ++found.attempts, at: new Date().toISOString() });
    journal.record({ type: "start", at });
    return true;
  }

  /**
   * Says whether the attempt may go on, or gives null when earlier entries were lost and must be sent again.
   * Of an attempt that has lost its place, what did happen is kept, but no further call and no end.
   */
  enter({ token, from, entries }: Events, trusted: boolean): boolean | null {
    const hold = this.#holds.get(token);
    if (!hold) return false;
    const current = trusted && hold.case.hold === hold;
    if (from > hold.written) return current ? null : false;
    hold.heard = performance.now();
    for (const { event, texts } of entries.slice(hold.written - from)) {
      if (!current && (event.type === "call" || event.type === "end")) break;
      for (const text of texts) hold.journal.store(JSON.parse(text));
      hold.journal.record(event);
      hold.written++;
      if (event.type === "call") hold.open.set(event.call, event.bound ?? 0);
      if (event.type === "reply" && event.usage && hold.open.delete(event.call)) {
        this.#advance("tokens", event.usage.input + event.usage.output);
      }
      if (event.type === "end") return this.#settle(hold);
    }
    return current;
  }

  /** Ends an attempt. Unless it has settled, its episode is free again. */
  release(token: string): void {
    const hold = this.#holds.get(token);
    if (!hold) return;
    this.#holds.delete(token);
    this.#charge(hold);
    if (hold.case.hold === hold) hold.case.hold = null;
  }

  #settle({ token, case: { job } }: Hold): true {
    this.release(token);
    this.#cases.delete(nameOf(job));
    this.#advance("done", 1);
    return true;
  }

  #grant(found: Case, holder: Pick<Hold, "token" | "attempt" | "at">): Hold {
    const journal = this.#directory.chain(found.job.arm).writer.journal({ ...found.job, attempt: holder.attempt });
    found.hold = { ...holder, case: found, journal, written: 0, heard: performance.now(), open: new Map() };
    this.#holds.set(holder.token, found.hold);
    return found.hold;
  }

  /** A call whose cost will not be told counts towards the budget at its bound. */
  #charge({ open }: Hold): void {
    for (const bound of open.values()) this.#advance("tokens", bound);
    open.clear();
  }

  #current(): Hold[] {
    return [...this.#holds.values()].filter((hold) => hold.case.hold === hold);
  }

  #lives(hold: Hold | null): boolean {
    return hold !== null && performance.now() - hold.heard < this.#leaseMs;
  }

  #tried(job: Job) {
    return this.#directory.chain(job.arm).books.episodes.get(episodeKey(job));
  }
}
