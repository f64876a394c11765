import { UsageError } from "../config/errors.js";
import { episodeKey } from "../ledger/chain.js";
import type { Event, EventOf } from "../ledger/events.js";
import { readChain } from "../ledger/reader.js";
import { readTranscript } from "../ledger/transcripts.js";
import type { Journal, Writer } from "../ledger/writer.js";
import type { Directory } from "../run/directory.js";
import type { Slot } from "../run/pending.js";
import type { Plan } from "./formats.js";
import type { Issue } from "./issues.js";

/** All that passes from one turn to the next. */
export interface State {
  /** Null until the first commit. */
  readonly branch: string | null;
  readonly commit: string;
  readonly issues: readonly Issue[];
  /** Of the loop under way: its plan, and whether `commit` is the Developer's answer to it. */
  readonly plan: Plan | null;
  readonly built: boolean;
  /** The Developer's latest work could not be committed. */
  readonly lost: boolean;
}

/**
 * What the ledger holds of one episode, kept up to date as it is written. After a kill the same attempt goes on, so
 * that finished turns are not paid for twice, and the one that was cut short still counts in the episode's cost.
 */
export class Diary {
  readonly snapshots: EventOf<"snapshot">[] = [];
  verdict: EventOf<"verdict"> | null = null;
  settled = false;
  /** With unknown calls at their bound. */
  tokens = 0;
  /** In the latest attempt. */
  calls = 0;
  #attempt = 0;
  #state: string | null = null;
  readonly #bounds = new Map<number, number>();

  constructor(
    private readonly dir: string,
    private readonly writer: Writer,
    readonly id: Slot & { readonly arm: string },
  ) {}

  /** Starts an attempt, unless one is under way. */
  open(): void {
    if (this.#attempt > 0 && !this.settled) return;
    const start = { type: "start", at: new Date().toISOString(), continues: this.settled || undefined } as const;
    this.writer.journal({ ...this.id, attempt: this.#attempt + 1 }).record(start);
    this.absorb(start);
  }

  journal(role?: EventOf<"turn">["role"]): Journal {
    const { record, store } = this.writer.journal({ ...this.id, attempt: this.#attempt, role });
    return {
      store,
      record: (event) => {
        record(event);
        this.absorb(event);
      },
    };
  }

  state(): State | null {
    if (this.#state === null) return null;
    const transcript = readTranscript(this.dir, this.#state);
    if (transcript.kind === "found") return transcript.value as State;
    throw new UsageError(`cannot resume ${this.dir}: transcripts/${this.#state}.json is ${transcript.kind}`);
  }

  absorb(event: Event): void {
    if (event.type === "start") [this.#attempt, this.calls, this.settled] = [this.#attempt + 1, 0, false];
    if (event.type === "end") this.settled = true;
    if (event.type === "verdict") this.verdict = event;
    if (event.type === "snapshot") this.snapshots.push(event);
    if (event.type === "snapshot" || event.type === "checkpoint") this.#state = event.state;
    if (event.type === "call") {
      this.calls = event.call;
      this.#bounds.set(event.call, event.bound ?? 0);
      this.tokens += event.bound ?? 0;
    }
    if (event.type === "reply" && event.usage) {
      this.tokens += event.usage.input + event.usage.output - (this.#bounds.get(event.call) ?? 0);
    }
  }
}

/** Reads a condition's chain, and gives the diary of any of its episodes. */
export async function readDiaries(dir: string, directory: Directory, arm: string): Promise<(slot: Slot) => Diary> {
  const diaries = new Map<string, Diary>();
  const diaryOf = ({ task, repeat }: Slot): Diary => {
    const key = episodeKey({ task, repeat });
    const diary = diaries.get(key) ?? new Diary(dir, directory.chain(arm).writer, { arm, task, repeat });
    diaries.set(key, diary);
    return diary;
  };
  await readChain(dir, directory.manifest, arm, (attempt) => {
    const diary = diaryOf(attempt);
    for (const event of attempt.events) diary.absorb(event);
  });
  return diaryOf;
}
