import { fingerprint } from "../../config/hash.js";
import type { Actor, Answered } from "../types.js";

/** Far more than the arms of one task ask. */
const MOST_REPLIES = 256;

/**
 * A greedy or seeded request has one reply, and arms often ask the same, so the reply is computed once. Its tokens
 * count in full every time, with the whole input as cached.
 */
export function withRecall(actor: Actor): Actor {
  const replies = new Map<string, Answered>();
  return async (request, options) => {
    if (options.signal.aborted || (request.temperature !== 0 && request.seed === undefined)) {
      return actor(request, options);
    }
    const key = fingerprint(request.temperature === 0 ? { ...request, seed: 0 } : request);
    const known = replies.get(key);
    if (known) return { ...known, usage: known.usage && { ...known.usage, cached: known.usage.input } };
    const reply = await actor(request, options);
    if (reply.kind === "answered") replies.set(key, reply);
    const [oldest] = replies.keys();
    if (oldest && replies.size > MOST_REPLIES) replies.delete(oldest);
    return reply;
  };
}
