import type { Journal } from "../ledger/writer.js";
import { OutOfBudget } from "./types.js";

/** A hard limit: no call is sent unless the most that it can cost still fits. */
export class Budget {
  /** Known costs, and the bounds of calls that are under way or have no usage. */
  #spent: number;
  limit: number;

  constructor(limit: number, spent: number) {
    this.limit = limit;
    this.#spent = spent;
  }

  get spent(): number {
    return this.#spent;
  }

  /** A call is recorded before it is sent, so refusing the record refuses the call. */
  readonly oversee = (journal: Journal): Journal => {
    const bounds = new Map<number, number>();
    const record: Journal["record"] = (event) => {
      if (event.type === "call") {
        const bound = event.bound ?? Infinity;
        if (this.#spent + bound > this.limit) throw new OutOfBudget();
        bounds.set(event.call, bound);
        this.#spent += bound;
      } else if (event.type === "reply" && event.usage) {
        this.#spent += event.usage.input + event.usage.output - (bounds.get(event.call) ?? 0);
      }
      journal.record(event);
    };
    return { ...journal, record };
  };
}
