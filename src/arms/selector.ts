import type { Meter } from "../actor/meter.js";
import { canonical } from "../config/hash.js";
import { fill } from "../config/template.js";
import type { Selector } from "./reuse.js";

/** Asks the actor, in one metered call, which of several eligible nodes to run. All but a clear number abstains. */
export function selector(meter: Meter, request: number, prompt: string, values: Record<string, string>): Selector {
  return async (nodes) => {
    const options = nodes.map(({ tool, args }, position) => `${position + 1}. ${tool} ${canonical(args)}`).join("\n");
    const content = fill(prompt, { ...values, options });
    const reply = await meter({ messages: [{ role: "user", content }] }, { request, purpose: "select" });
    if (reply.kind === "overflow") return { kind: "end", outcome: "overflow" };
    if (reply.kind === "halt") return reply;
    const numbers = new Set(reply.message.content?.match(/-?\d+/g)?.map(Number));
    const [choice = 0] = numbers;
    const clear = !reply.cutOff && numbers.size === 1 && choice >= 1 && choice <= nodes.length;
    return { kind: "picked", position: clear ? choice - 1 : null, call: reply.call };
  };
}
