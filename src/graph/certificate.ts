import { fingerprint } from "../config/hash.js";
import type { EventOf, NodeRecord } from "../ledger/events.js";
import type { Node } from "./types.js";

/** A node as the ledger keeps it: its structure, with each text replaced by the hash that `store` gives it. */
export function recordOf({ tool, args, after, guard }: Node, store: (value: unknown) => string): NodeRecord {
  const node = { tool, args: store(args), after };
  if (guard.kind === "unchanged") return { ...node, guard: { ...guard, seen: store(guard.seen) } };
  return { ...node, guard: guard.kind === "exit" ? guard : { ...guard, text: store(guard.text) } };
}

export function graphHash({ call, root, nodes }: Pick<EventOf<"graph">, "call" | "root" | "nodes">): string {
  return fingerprint({ call, root, nodes });
}

function receiptHash({ action, exit, output, partial, view }: EventOf<"receipt">): string {
  return fingerprint({ action, exit, output, partial, view });
}

/** Binds a substitution to its evidence. The arm issues this, and the audit derives it again from the ledger. */
export function certify(
  { request, node }: EventOf<"substitution">,
  graph: EventOf<"graph">,
  predecessor: EventOf<"receipt">,
  result: EventOf<"receipt"> | null,
): EventOf<"certificate"> {
  return {
    type: "certificate",
    request,
    graph: graphHash(graph),
    node,
    call: graph.call,
    predecessor: receiptHash(predecessor),
    args: graph.nodes[node]?.args ?? "",
    receipt: result && receiptHash(result),
  };
}
