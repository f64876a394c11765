import { textOf } from "../actor/content.js";
import type { ChatRequest, Message } from "../actor/types.js";
import { sha256 } from "../config/hash.js";
import { isStep } from "../wire/chat.js";
import type { Exchange } from "../wire/types.js";
import type { Episode } from "./episode.js";

/** Past this many turns that wait for a tool, the one that has waited longest is closed. It can go on as a new one. */
export const MOST_WAITING = 1000;

/** Tells conversations apart by the ids of their tool calls, since few hosts send a session's id. */
export class Conversations {
  readonly #waiting = new Map<string, Episode>();

  /** `open` begins a turn for its first request, or a side call for null. */
  constructor(private readonly open: (first: ChatRequest | null) => Episode) {}

  async answer(exchange: Exchange): Promise<void> {
    const { request } = exchange;
    const step = isStep(request);
    const resumed = step ? this.#resume(request) : null;
    const episode = resumed?.episode ?? this.open(step ? request : null);
    // After a failure the client will send the same request again.
    let key = resumed?.key ?? null;
    let ended = false;
    try {
      const standing = await episode.answer(exchange);
      if (standing.kind === "waiting") key = keyOf(standing.id, request.messages);
      ended = standing.kind === "ended";
    } finally {
      if (!ended && key !== null) this.#keep(key, episode);
      else if (!ended) episode.leave();
    }
  }

  close(): void {
    for (const key of this.#waiting.keys()) this.#take(key)?.leave();
  }

  /** A turn is taken out while it answers, so a second copy of a request begins a turn of its own. */
  #resume(request: ChatRequest): { key: string; episode: Episode } | null {
    const { messages } = request;
    const at = messages.findLastIndex(({ role }) => role === "assistant");
    const latest = messages[at];
    const id = latest?.role === "assistant" ? latest.tool_calls?.at(-1)?.id : undefined;
    if (id === undefined) return null;
    const key = keyOf(id, messages.slice(0, at));
    const episode = this.#take(key);
    if (!episode) return null;
    if (messages.slice(at + 1).every(({ role }) => role === "tool")) return { key, episode };
    // The user has spoken, so what was decided before may no longer be wanted.
    episode.leave(request);
    return null;
  }

  #keep(key: string, episode: Episode): void {
    this.#take(key)?.leave();
    this.#waiting.set(key, episode);
    const [oldest = ""] = this.#waiting.keys();
    if (this.#waiting.size > MOST_WAITING) this.#take(oldest)?.leave();
  }

  #take(key: string): Episode | undefined {
    const episode = this.#waiting.get(key);
    this.#waiting.delete(key);
    return episode;
  }
}

/** An endpoint's own ids, which pass through where there is no graph, may repeat between conversations. */
function keyOf(id: string, before: readonly Message[]): string {
  return sha256(`${id} ${textOf(before.findLast(({ role }) => role === "user")?.content)}`);
}
