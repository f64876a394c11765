import { recordCalls } from "../actor/calls.js";
import type { Meter } from "../actor/meter.js";
import type { AssistantMessage, ChatRequest } from "../actor/types.js";
import type { LoadedArm } from "../arms/load.js";
import type { Step } from "../arms/types.js";
import { isRecord } from "../config/objects.js";
import { adapterOf } from "../hosts/adapter.js";
import type { HostFile } from "../hosts/file.js";
import { Turn } from "../hosts/turn.js";
import type { Outcome } from "../ledger/events.js";
import type { Journal } from "../ledger/writer.js";
import type { Exchange } from "../wire/types.js";
import { Passage, type Route } from "./passage.js";

/** An episode waits for the receipt of a tool call, has ended, or has failed to answer and may be asked again. */
export type Standing = { readonly kind: "waiting"; readonly id: string } | { readonly kind: "failed" | "ended" };

/** One turn of a conversation, from a user's message to the final answer, with an arm of its own; or one side call. */
export class Episode {
  readonly #started = performance.now();
  readonly #meter: Meter;
  readonly #turn: Turn | null;
  readonly #live: boolean;
  #passage: Passage | null = null;

  constructor(
    private readonly journal: Journal,
    private readonly route: Route,
    work: { readonly arm: LoadedArm; readonly host: HostFile | null } | null,
  ) {
    journal.record({ type: "start", at: new Date().toISOString() });
    const record = recordCalls(journal);
    // Unlike a run's meter, it adds no settings and never retries: both are the client's.
    this.#meter = async (asked, label) => {
      if (!this.#passage) throw new Error("an arm may call the actor only while it answers a request");
      const { send, ...sent } = this.#passage.prepare(asked, label);
      const { call, reply } = await record(sent, label, send);
      if (reply.kind === "answered") return { ...reply, call };
      return reply.fault === "overflow"
        ? { kind: "overflow" }
        : { kind: "halt", reason: reply.reason, wrongSetup: false };
    };
    const actor = { dialect: "tools", thinks: true } as const;
    const context = { meter: this.#meter, journal, actor, openEnded: true };
    this.#turn = work && new Turn(work.arm.open({ ...context, adapter: adapterOf(work.host, null) }), work.host);
    // A user's module may do anything to a reply, and `call_anyway` discards some.
    const { module, graph } = work?.arm.record.settings ?? {};
    this.#live = !module && !(isRecord(graph) && graph.call_anyway);
  }

  async answer(exchange: Exchange): Promise<Standing> {
    const passage = new Passage(exchange, this.route, this.#live);
    this.#passage = passage;
    const step = await this.#step(exchange.request).finally(() => {
      this.#passage = null;
    });
    const outcome = outcomeOf(step, this.#turn !== null);
    if (outcome) this.#end(outcome);
    if (step.kind !== "reply" && passage.reply?.kind === "failed") {
      passage.fail(passage.reply);
      return { kind: outcome ? "ended" : "failed" };
    }
    if (step.kind === "halt") throw new Error(step.reason);
    const given = step.kind === "reply" ? step.message : stopped(step.outcome);
    const message = this.#turn?.release(given, passage.seenIds) ?? given;
    passage.finish(message);
    return outcome ? { kind: "ended" } : { kind: "waiting", id: message.tool_calls?.at(-1)?.id ?? "" };
  }

  /** Ends a turn that got no final answer. `last` may still hold the receipts of its latest actions. */
  leave(last?: ChatRequest): void {
    if (last) this.#turn?.report(last);
    this.#end("unfinished");
  }

  #end(outcome: Outcome): void {
    this.journal.record({ type: "end", outcome, score: null, ms: Math.round(performance.now() - this.#started) });
  }

  async #step(request: ChatRequest): Promise<Step> {
    if (this.#turn) return this.#turn.next(request);
    const reply = await this.#meter(request, { request: 1, purpose: "side" });
    if (reply.kind === "answered") return { kind: "reply", message: reply.message };
    return reply.kind === "halt" ? reply : { kind: "end", outcome: "overflow" };
  }
}

function outcomeOf(step: Step, isTurn: boolean): Outcome | null {
  if (step.kind !== "reply") return step.kind === "end" ? step.outcome : null;
  if (isTurn && step.message.tool_calls?.length) return null;
  return step.malformed ? "malformed" : "done";
}

function stopped(reason: Outcome): AssistantMessage {
  return { role: "assistant", content: `hmm's arm has ended this turn (${reason}).` };
}
