import { isRecord } from "../../config/objects.js";
import { holds, SUCCEEDED } from "../../graph/guard.js";
import type { Receipt } from "../../graph/types.js";
import type { Units, View } from "../../graph/view.js";
import type { EventOf, NodeRecord } from "../../ledger/events.js";
import type { Texts } from "./trace.js";

/** Whether a node's guard was not true. Where its texts are not at hand: whether no text could have made it true. */
export function refused(node: NodeRecord, predecessor: EventOf<"receipt">, texts: Texts): boolean {
  const { guard } = node;
  const receipt: Receipt = { exit: predecessor.exit, partial: predecessor.partial, output: "" };
  if (guard.kind === "exit") return holds(guard, receipt) !== true;
  if (guard.kind === "unchanged") {
    if (holds(SUCCEEDED, receipt) !== true || predecessor.view === undefined) return true;
    return pageChanged(receipt, guard.units, [guard.seen, predecessor.view, node.args].map(texts));
  }
  const [text, output] = [texts(guard.text), texts(predecessor.output)];
  if (typeof text === "string" && typeof output === "string") {
    return holds({ ...guard, text }, { ...receipt, output }) !== true;
  }
  return ["", "x"].every((tried) => holds({ ...guard, text: "x" }, { ...receipt, output: tried }) !== true);
}

function pageChanged(receipt: Receipt, units: Units | undefined, [seen, view, args]: unknown[]): boolean {
  if (seen === null || view === null || !isRecord(args)) return false;
  try {
    return holds({ kind: "unchanged", seen: seen as View, units }, { ...receipt, view: view as View }, args) !== true;
  } catch {
    // What cannot be read as a view shows nothing to be unchanged.
    return true;
  }
}
