import { certify, graphHash } from "../../graph/certificate.js";
import { isClosed } from "../../graph/eligible.js";
import { DONE, ROOT } from "../../graph/types.js";
import type { EventOf } from "../../ledger/events.js";
import { refused } from "./guard.js";
import { release, type Trace } from "./trace.js";

const BOUND = ["request", "graph", "node", "call", "predecessor", "args", "receipt"] as const;

export function auditGraph(trace: Trace, graph: EventOf<"graph">): string | null {
  if (graph.hash !== graphHash(graph)) return "the graph does not match its hash";
  if (!trace.calls.get(graph.call)?.actions?.includes(graph.root)) {
    return `the graph hangs from action ${graph.root}, which call ${graph.call} did not decide`;
  }
  if (!trace.running.has(graph.root)) return "the graph was written after its root action had run";
  const shown = trace.last?.view;
  if (shown && graph.nodes.some(({ guard }) => guard.kind === "unchanged" && guard.seen !== shown)) {
    return "a node is bound to another view than the one that the actor was shown";
  }
  trace.live = { graph, used: new Map() };
  return null;
}

export function auditSubstitution(trace: Trace, substitution: EventOf<"substitution">): string | null {
  const { request, node: index, action, selector } = substitution;
  const { live, last } = trace;
  if (live?.graph.hash !== substitution.graph) return "the substitution is not from the graph in force";
  const node = live.graph.nodes[index];
  if (!node) return `the graph has no node ${index}`;
  if (live.used.has(index)) return `node ${index} is used twice`;
  if (trace.asked.has(request)) return `the actor was called at request ${request}, so it was not bypassed`;
  if (trace.bypassed.has(request)) return `request ${request} is bypassed twice`;
  if (selector !== null && !selected(trace, selector, request)) return `call ${selector} did not select this node`;
  if ((node.tool === DONE) !== (action === null)) return `node ${index} does not match the action released`;
  const predecessor = node.after === ROOT ? live.graph.root : live.used.get(node.after);
  if (!last || last.action !== predecessor) return `the predecessor of node ${index} is not the action that ran last`;
  if (refused(node, last, trace.texts)) return `the guard of node ${index} is not true on its predecessor's receipt`;
  if (!isClosed(trace.texts(node.args))) return `the arguments of node ${index} hold a placeholder`;
  live.used.set(index, action);
  trace.bypassed.add(request);
  trace.pending = { substitution, graph: live.graph, predecessor: last };
  return release(trace, action);
}

export function auditCertificate(trace: Trace, certificate: EventOf<"certificate">): string | null {
  if (!trace.pending) return "the certificate follows no substitution";
  const { substitution, graph, predecessor } = trace.pending;
  const node = graph.nodes[substitution.node];
  const result = substitution.action === null ? null : trace.last;
  if (result && result.action !== substitution.action) return "the certificate does not follow its action's receipt";
  if (result && (result.args !== node?.args || result.tool !== node.tool)) {
    return "the action that ran is not the one in the node";
  }
  const derived = certify(substitution, graph, predecessor, result);
  const wrong = BOUND.find((field) => certificate[field] !== derived[field]);
  if (wrong) return `the certificate's "${wrong}" is not what the ledger shows`;
  trace.pending = null;
  trace.certified++;
  return null;
}

function selected({ calls }: Trace, selector: number, request: number): boolean {
  const exchange = calls.get(selector);
  return exchange?.call.purpose === "select" && exchange.call.request === request && exchange.reply?.fault === null;
}
