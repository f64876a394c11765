import type { Fallback } from "../ledger/events.js";
import { holds } from "./guard.js";
import type { Graph, Receipt } from "./types.js";

export type Eligibility =
  | { readonly kind: "eligible"; readonly nodes: readonly number[] }
  | { readonly kind: "none"; readonly reason: Fallback };

/**
 * The nodes that may run now, given the node that ran last (or ROOT) and its real receipt. Only its successors count:
 * siblings are alternatives, and any other node's guard would be read from a receipt that is out of date.
 */
export function eligible(graph: Graph, last: number, receipt: Receipt): Eligibility {
  const successors = graph.flatMap((node, index) =>
    node.after === last ? [{ index, guard: holds(node.guard, receipt, node.args), closed: isClosed(node.args) }] : [],
  );
  const nodes = successors.filter(({ guard, closed }) => guard === true && closed).map(({ index }) => index);
  if (nodes.length > 0) return { kind: "eligible", nodes };
  if (successors.length === 0) return { kind: "none", reason: "exhausted" };
  if (successors.some(({ guard }) => guard === true)) return { kind: "none", reason: "open_arguments" };
  return { kind: "none", reason: successors.some(({ guard }) => guard === null) ? "guard_unknown" : "guard_false" };
}

// A false alarm costs one call, while a miss runs a placeholder as if it were meant. So these lean towards alarm.
const WHOLE_PLACEHOLDER = /^(?:<[^<>]*>|\{\w+\}|\.{3}|…|TODO|TBD|\?+)$/i;
const INNER_PLACEHOLDER = /\{\{[\w .]+\}\}|<[A-Za-z]+(?:[ _][A-Za-z]+)+>|<[A-Z]{2,}>|(?:^|\s)<[a-z]+>$/;

/** Arguments are closed when none of them waits for a value that is still to come. */
export function isClosed(value: unknown): boolean {
  if (typeof value === "string") return !WHOLE_PLACEHOLDER.test(value.trim()) && !INNER_PLACEHOLDER.test(value);
  return typeof value !== "object" || value === null || Object.values(value).every(isClosed);
}
