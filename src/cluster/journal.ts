import { randomUUID } from "node:crypto";
import type { Answered, Halt } from "../actor/types.js";
import { canonical, sha256 } from "../config/hash.js";
import type { Event } from "../ledger/events.js";
import type { Journal } from "../ledger/writer.js";
import type { Line } from "./line.js";
import type { Events, Job } from "./protocol.js";

/** A wait for the ledger that is longer than this may be why an episode ran out of time. */
const HELD_UP_MS = 2000;

/** One attempt's journal on a worker. Its events and texts go through Redis to the coordinator, who writes them. */
export class RemoteJournal implements Journal {
  readonly #line: Line;
  readonly #onBarred: (halt: Halt) => void;
  readonly #token = randomUUID();
  readonly #entries: Events["entries"] = [];
  readonly #stored = new Set<string>();
  readonly #servers = new Map<string | null, Answered["server"]>();
  readonly #texts: string[] = [];
  /** How many entries have been sent, and how many the ledger is known to have. */
  #sent = 0;
  #booked = 0;
  #heldUp = false;
  /** The coordinator has said that the attempt does not count, and listens no further. */
  denied = false;

  constructor(line: Line, onBarred: (halt: Halt) => void) {
    this.#line = line;
    this.#onBarred = onBarred;
  }

  async claim(job: Job): Promise<boolean> {
    this.#line.tokens.add(this.#token);
    return this.#ask(() => ({ type: "claim", token: this.#token, job }));
  }

  readonly record = (event: Event): void => {
    // The coordinator wrote `start` when it granted the claim.
    if (event.type === "start") return;
    // An outage is never a wrong answer: without its end, the episode runs again.
    if (event.type === "end" && this.#heldUp && ["time_limit", "unfinished"].includes(event.outcome)) return;
    this.#entries.push({ event, texts: this.#texts.splice(0) });
    // A reply's usage must not wait for the next call, since the worker may be killed before that.
    setImmediate(() => {
      if (!this.denied && this.#sent < this.#entries.length) this.#line.tell(this.#since(this.#sent));
    });
  };

  readonly store = (value: unknown): string => {
    const text = canonical(value);
    const hash = sha256(text);
    if (!this.#stored.has(hash)) this.#texts.push(text);
    this.#stored.add(hash);
    return hash;
  };

  readonly confirm = (): Promise<boolean> => this.#book();

  see(server: Answered["server"]): void {
    this.#servers.set(server.model, server);
  }

  async release(setback: string | null): Promise<void> {
    await this.#book({ setback });
    this.#line.tokens.delete(this.#token);
  }

  async #book(release?: Events["release"]): Promise<boolean> {
    if (this.denied) return false;
    const [count, began] = [this.#entries.length, performance.now()];
    const granted = await this.#ask((again) => ({ ...this.#since(again ? this.#booked : this.#sent), release }));
    if (granted) this.#booked = Math.max(this.#booked, count);
    this.#heldUp ||= performance.now() - began > HELD_UP_MS;
    return granted;
  }

  async #ask(news: Parameters<Line["ask"]>[0]): Promise<boolean> {
    const answer = await this.#line.ask(news);
    if (answer?.halt) this.#onBarred(answer.halt);
    this.denied ||= answer?.granted === false;
    return answer?.granted ?? false;
  }

  #since(from: number): Events {
    this.#sent = this.#entries.length;
    const servers = [...this.#servers.values()];
    return { type: "events", token: this.#token, from, entries: this.#entries.slice(from), servers };
  }
}
