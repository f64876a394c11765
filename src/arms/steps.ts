import { actionOf, callOf } from "../actor/dialects/calls.js";
import type { Effect, Vocabulary } from "../actor/dialects/types.js";
import type { AssistantMessage, Tool } from "../actor/types.js";
import type { Action, Receipt } from "../graph/types.js";
import type { EventOf } from "../ledger/events.js";
import type { Journal } from "../ledger/writer.js";

/** An action that has run. */
export interface Completed {
  readonly action: Action;
  readonly effect: Effect;
  readonly receipt: Receipt;
  readonly event: EventOf<"receipt">;
}

export interface Released {
  readonly message: AssistantMessage;
  /** The ledger's number for each of the message's tool calls. */
  readonly numbers: number[];
}

/** Numbers the actions that are released to the host, and records the receipts that come back. */
export class Steps {
  readonly #journal: Journal;
  readonly #adapter: Vocabulary;
  readonly #ids = new Set<string>();
  readonly #pending = new Map<string, { number: number; action: Action; declared: boolean }>();

  constructor(journal: Journal, adapter: Vocabulary) {
    this.#journal = journal;
    this.#adapter = adapter;
  }

  release(message: AssistantMessage, tools: readonly Tool[] = []): Released {
    if (!message.tool_calls?.length) return { message, numbers: [] };
    const numbers: number[] = [];
    const calls = message.tool_calls.map((call) => {
      const number = this.#ids.size + 1;
      let { id } = call;
      // Nine letters and digits, the one form that Mistral's templates accept.
      for (let n = number; id === "" || this.#ids.has(id); n++) id = `hmm${String(n).padStart(6, "0")}`;
      const action = actionOf(call);
      this.#ids.add(id);
      this.#pending.set(id, { number, action, declared: tools.some((tool) => tool.function.name === action.tool) });
      numbers.push(number);
      return { ...call, id };
    });
    return { message: { ...message, tool_calls: calls }, numbers };
  }

  /** Releases an action that no call has just chosen. */
  releaseOne(action: Action, tools: readonly Tool[] | undefined): Released {
    return this.release({ role: "assistant", content: null, tool_calls: [callOf("", action)] }, tools);
  }

  /** Null for an id that is not waiting for a receipt. */
  complete(id: string, receipt: Receipt): Completed | null {
    const pending = this.#pending.get(id);
    if (!pending) return null;
    this.#pending.delete(id);
    const { number, action, declared } = pending;
    const effect = this.#adapter.effectOf(action);
    const event: EventOf<"receipt"> = {
      type: "receipt",
      action: number,
      tool: declared ? action.tool : null,
      args: this.#journal.store(action.args),
      effect: effect.kind,
      exit: receipt.exit,
      output: this.#journal.store(receipt.output),
      partial: receipt.partial,
      ...(receipt.view && { view: this.#journal.store(receipt.view) }),
    };
    this.#journal.record(event);
    return { action, effect, receipt, event };
  }
}
