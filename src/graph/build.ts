import type { GraphFault } from "../ledger/events.js";
import { SUCCEEDED } from "./guard.js";
import { type Action, DONE, type Graph, type Guard, ROOT } from "./types.js";
import { targetsOf, type Units, type View } from "./view.js";

/** A node as the actor wrote it, where the predecessor and the guard may be left out. */
export interface Draft extends Action {
  readonly after?: number;
  readonly guard?: Guard;
}

export type Built = { readonly kind: "graph"; readonly graph: Graph } | { kind: "dropped"; reason: GraphFault };

/** Fills in the defaults: a node follows the one before it, if that succeeded. One bad node drops the whole graph. */
export function buildGraph(drafts: readonly Draft[], tools: readonly string[], maxNodes: number): Built {
  if (drafts.length > maxNodes) return { kind: "dropped", reason: "too_large" };
  if (drafts.some(({ tool }) => tool !== DONE && !tools.includes(tool))) {
    return { kind: "dropped", reason: "unknown_tool" };
  }
  const graph = drafts.map(({ tool, args, after, guard }, index) => ({
    tool,
    args,
    after: after ?? previous(drafts, index),
    guard: guard ?? SUCCEEDED,
  }));
  // Pointing only backwards is what keeps a graph free of cycles.
  const sound = graph.every(({ after }, index) => after >= ROOT && after < index && graph[after]?.tool !== DONE);
  return sound ? { kind: "graph", graph } : { kind: "dropped", reason: "bad_predecessor" };
}

/** On a page, each node that aims somewhere is bound to what the actor saw there. */
export function bind(drafts: readonly Draft[], seen: View, units: Units | undefined): Draft[] {
  const guard: Guard = { kind: "unchanged", seen, units };
  return drafts.map((draft) => (targetsOf(draft.args).length > 0 ? { ...draft, guard } : draft));
}

/** Nothing follows `done`, so a node written after one is its alternative and shares its predecessor. */
function previous(drafts: readonly Draft[], index: number): number {
  const before = drafts[index - 1];
  return before?.tool === DONE ? (before.after ?? previous(drafts, index - 1)) : index - 1;
}
