import type { Event, EventOf } from "../../ledger/events.js";
import type { Attempt, Damage } from "../../ledger/reader.js";
import { auditCertificate, auditGraph, auditSubstitution } from "./reuse.js";
import { emptyTrace, release, type Texts, type Trace } from "./trace.js";

/** Replays an attempt up to its first event that could not have happened. */
export function auditAttempt({ file, events }: Attempt, texts: Texts): { certified: number; fault: Damage | null } {
  const trace = emptyTrace(texts);
  for (const [index, event] of events.entries()) {
    const reason =
      (index === 0) === (event.type === "start") ? replay(trace, event) : "its attempt does not have exactly one start";
    if (reason) return { certified: trace.certified, fault: { file, line: event.line, reason } };
  }
  return { certified: trace.certified, fault: null };
}

/** Adds the event to the trace, or says why it cannot be. */
function replay(trace: Trace, event: Event): string | null {
  switch (event.type) {
    case "call":
      return auditCall(trace, event);
    case "reply":
      return auditReply(trace, event);
    case "decision":
      return auditDecision(trace, event);
    case "graph":
      return auditGraph(trace, event);
    case "substitution":
      return auditSubstitution(trace, event);
    case "certificate":
      return auditCertificate(trace, event);
    case "receipt":
      return auditReceipt(trace, event);
    case "supplied":
      return release(trace, event.action);
    case "fallback":
      trace.live = null;
      return null;
    case "turn":
      return auditTurn(trace);
    case "trial":
      trace.trials.set(`${event.commit} ${event.command}`, event.result);
      return null;
    case "snapshot":
      return auditSnapshot(trace, event);
    case "verdict":
      trace.judged = true;
      return null;
    case "end":
      return event.score && event.score.passed > event.score.total ? "more tests passed than there are" : null;
    default:
      return null;
  }
}

/** Each role has an arm of its own, so no graph or receipt outlives a turn. */
function auditTurn(trace: Trace): string | null {
  const { texts, calls, certified, trials, judged } = trace;
  if (judged) return "a role takes a turn after the verdict";
  Object.assign(trace, emptyTrace(texts), { calls, certified, trials });
  return null;
}

function auditSnapshot({ trials }: Trace, { commit, issues }: EventOf<"snapshot">): string | null {
  const at = issues.findIndex(
    ({ state, check }) => state === "closed" && trials.get(`${commit} ${check}`) !== "passed",
  );
  return at < 0 ? null : `R${at + 1} is verified by no check that passed on this commit`;
}

function auditCall(trace: Trace, call: EventOf<"call">): string | null {
  if (trace.calls.has(call.call)) return `call ${call.call} is recorded twice`;
  if (call.call !== trace.calls.size + 1) return `call ${trace.calls.size + 1} is missing before call ${call.call}`;
  if (trace.bypassed.has(call.request)) return `the actor was called at request ${call.request}, which was bypassed`;
  trace.calls.set(call.call, { call, reply: null, actions: null });
  if (call.purpose !== "select") trace.asked.add(call.request);
  return null;
}

function auditReply(trace: Trace, reply: EventOf<"reply">): string | null {
  const exchange = trace.calls.get(reply.call);
  if (!exchange) return `it answers call ${reply.call}, which was not recorded`;
  if (exchange.reply) return `call ${reply.call} is answered twice`;
  exchange.reply = reply;
  return null;
}

function auditDecision(trace: Trace, { call, actions }: EventOf<"decision">): string | null {
  const exchange = trace.calls.get(call);
  if (exchange?.reply?.fault !== null) return `it reads the answer to call ${call}, which has none`;
  if (exchange.actions) return `the answer to call ${call} is read twice`;
  exchange.actions = actions;
  return actions.map((action) => release(trace, action)).find((reason) => reason) ?? null;
}

function auditReceipt(trace: Trace, receipt: EventOf<"receipt">): string | null {
  if (!trace.running.delete(receipt.action))
    return `action ${receipt.action} was not released, or has a receipt already`;
  trace.last = receipt;
  return null;
}
