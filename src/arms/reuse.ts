import type { ChatRequest, Halt } from "../actor/types.js";
import { buildGraph, type Draft } from "../graph/build.js";
import { certify, graphHash, recordOf } from "../graph/certificate.js";
import { eligible } from "../graph/eligible.js";
import { DONE, type Graph, type Node, ROOT } from "../graph/types.js";
import type { EventOf, Fallback } from "../ledger/events.js";
import type { Journal } from "../ledger/writer.js";
import type { ArmSettings } from "./settings.js";
import type { Completed, Released, Steps } from "./steps.js";
import type { Answer, Ending } from "./types.js";

/** Picks one of several eligible nodes by its position, or abstains with null. */
export type Selector = (
  nodes: readonly Node[],
) => Promise<{ kind: "picked"; position: number | null; call: number } | Ending | Halt>;

/** The graph that may still answer a request, and how far it has been walked. */
interface Live {
  readonly graph: Graph;
  readonly event: EventOf<"graph">;
  /** The node that ran last, and the number of its action. */
  readonly node: number;
  readonly action: number | null;
  readonly fastSteps: number;
}

/** Guarded reuse: keeps the actor's latest graph, answers requests from it, and certifies each such answer. */
export class Reuse {
  readonly #settings: ArmSettings["graph"];
  readonly #journal: Journal;
  readonly #steps: Steps;
  #live: Live | null = null;
  #certify: ((result: EventOf<"receipt"> | null) => void) | null = null;

  constructor(settings: ArmSettings["graph"], journal: Journal, steps: Steps) {
    this.#settings = settings;
    this.#journal = journal;
    this.#steps = steps;
  }

  /** Takes the graph that call `call` hung from action `root`. It is always recorded, and kept only to be executed. */
  adopt(drafts: readonly Draft[], { call, root }: { call: number; root: number }, { tools = [] }: ChatRequest): void {
    const names = tools.map((tool) => tool.function.name);
    const built = buildGraph(drafts, names, this.#settings.max_nodes);
    if (built.kind === "dropped") {
      this.#journal.record({ type: "graph_dropped", call, reason: built.reason });
      return;
    }
    const nodes = built.graph.map((node) => recordOf(node, this.#journal.store));
    const event: EventOf<"graph"> = { type: "graph", hash: graphHash({ call, root, nodes }), call, root, nodes };
    this.#journal.record(event);
    if (this.#settings.execute) this.#live = { graph: built.graph, event, node: ROOT, action: root, fastSteps: 0 };
  }

  /** Answers request number `request` from the graph. Null means that the actor must be asked, and spends the graph. */
  async answer(
    { request, tools, latest }: { request: number; tools: ChatRequest["tools"]; latest: Completed | null },
    select: Selector,
  ): Promise<Answer | Ending | Halt | null> {
    const live = this.#live;
    this.#live = null;
    if (!live) return null;
    const fallBack = (reason: Fallback): null => {
      this.#journal.record({ type: "fallback", request, reason });
      return null;
    };
    if (latest?.event.action !== live.action) return fallBack("guard_unknown");
    const found = eligible(live.graph, live.node, latest.receipt);
    if (found.kind === "none") return fallBack(found.reason);
    if (live.fastSteps >= this.#settings.max_fast_steps) return fallBack("step_cap");

    const candidates = found.nodes.flatMap((index) => live.graph[index] ?? []);
    const pick =
      candidates.length > 1 ? await select(candidates) : ({ kind: "picked", position: 0, call: null } as const);
    if (pick.kind !== "picked") return pick;
    const [index, node] = [found.nodes[pick.position ?? -1], candidates[pick.position ?? -1]];
    if (index === undefined || !node) return fallBack("abstained");

    const { message, numbers } = node.tool === DONE ? ending(node) : this.#steps.releaseOne(node, tools);
    const action = numbers[0] ?? null;
    if (action !== null) this.#live = { ...live, node: index, action, fastSteps: live.fastSteps + 1 };
    if (this.#settings.call_anyway) this.#journal.record({ type: "supplied", request, by: "graph", action });
    else this.#substitute({ request, node: index, action, selector: pick.call }, live.event, latest.event);
    return { kind: "reply", message };
  }

  /** A substitution counts only once its certificate has followed its receipt. */
  observe({ event }: Completed): void {
    if (event.action === this.#live?.action) this.#certify?.(event);
  }

  #substitute(
    choice: Omit<EventOf<"substitution">, "type" | "graph">,
    graph: EventOf<"graph">,
    predecessor: EventOf<"receipt">,
  ): void {
    const substitution: EventOf<"substitution"> = { type: "substitution", graph: graph.hash, ...choice };
    this.#journal.record(substitution);
    this.#certify = (result) => {
      this.#certify = null;
      this.#journal.record(certify(substitution, graph, predecessor, result));
    };
    if (choice.action === null) this.#certify(null);
  }
}

function ending({ args: { message } }: Node): Released {
  return { message: { role: "assistant", content: typeof message === "string" ? message : "Done." }, numbers: [] };
}
