import { NO_TOKENS } from "../actor/reply.js";
import type { AssistantMessage, ChatRequest, Halt } from "../actor/types.js";
import type { Ending } from "../arms/types.js";
import { isStep } from "../wire/chat.js";
import { ApiError } from "../wire/errors.js";
import type { Exchange } from "../wire/types.js";
import { keepAlive } from "../wire/writer.js";
import { type Turn, withThinkingField } from "./turn.js";
import type { PlayOptions } from "./types.js";

/** The rest of a host's request gives way to the actor's profile, so that every host samples alike. */
const HOST_FIELDS = ["tools", "tool_choice", "parallel_tool_calls", "response_format"];

/** Answers an outside host for one episode, and holds it to the limits that the built-in host keeps by itself. */
export class Referee {
  /** The host has asked for a step. */
  asked = false;
  readonly #deadline: number;
  #queue: Promise<unknown> = Promise.resolve();
  #requests = 0;
  #strikes = 0;
  #stop: Ending | Halt | null = null;
  #final: Ending | null = null;
  #failure: unknown = null;

  constructor(
    private readonly turn: Turn,
    private readonly options: PlayOptions,
  ) {
    this.#deadline = performance.now() + options.limits.seconds * 1000;
  }

  /** One request at a time, so that nothing is paid for once the episode has ended. */
  async answer({ request, writer }: Exchange): Promise<void> {
    const own = Object.fromEntries(Object.entries(request).filter(([field]) => HOST_FIELDS.includes(field)));
    const messages = withThinkingField(request.messages);
    const reply = this.#queue
      .then(() => this.#reply({ ...own, messages }))
      .catch((error: unknown) => {
        this.#failure ??= error;
        return null;
      });
    this.#queue = reply;
    const message = await reply.finally(keepAlive(writer));
    // Hosts retry a 429 or a 500 for minutes, and stop at a 400.
    if (!message) throw new ApiError(400, "episode_over", "hmm has ended this episode");
    writer.finish({ message, usage: NO_TOKENS, cutOff: false });
  }

  /** Waits for the calls under way, whose usage would otherwise be lost. Null if the host left in mid-task. */
  async settle(): Promise<Ending | Halt | null> {
    await this.#queue;
    if (this.#failure) throw this.#failure;
    return this.#stop?.kind === "halt" ? this.#stop : (this.#final ?? this.#stop);
  }

  async #reply(request: ChatRequest): Promise<AssistantMessage | null> {
    const main = isStep(request) && this.turn.isFollowedBy(request);
    this.asked ||= main;
    // An action that the graph supplied earns its certificate even if it was the last step allowed.
    if (main) this.turn.report(request);
    this.#stop ??= this.#limit();
    if (this.#stop || this.#failure) return null;
    if (!main) {
      const reply = await this.options.meter(request, { request: 0, purpose: "side" });
      if (reply.kind === "answered") return reply.message;
      this.#stop = reply.kind === "halt" ? reply : { kind: "end", outcome: "overflow" };
      return null;
    }
    const step = await this.turn.next(request);
    if (step.kind !== "reply") {
      [this.#stop, this.#final] = [step, null];
      return null;
    }
    this.#strikes = step.malformed ? this.#strikes + 1 : 0;
    this.#final = step.message.tool_calls?.length
      ? null
      : { kind: "end", outcome: step.malformed ? "malformed" : "done" };
    return this.turn.release(step.message);
  }

  #limit(): Ending | null {
    const { steps, malformed } = this.options.limits;
    if (this.#strikes >= malformed) return { kind: "end", outcome: "malformed" };
    if (++this.#requests > steps) return { kind: "end", outcome: "step_limit" };
    return performance.now() > this.#deadline ? { kind: "end", outcome: "time_limit" } : null;
  }
}
