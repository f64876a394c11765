import { type Cost, costOf, NO_COST, plus } from "../evidence/cost.js";
import type { Event, EventOf } from "../ledger/events.js";

/** An attempt's events, gathered into the steps that the HTML report and ATIF both show. */
export type Step = Call | Substitution | Supplied | EventOf<"fallback"> | Milestone;

/** A snapshot's state serves only resuming. */
export type Milestone = EventOf<"turn" | "trial" | "verdict"> | Omit<EventOf<"snapshot">, "state">;

interface Acting {
  /** The numbers of the actions that it released, and the receipts of those that ran. */
  readonly actions: number[];
  readonly receipts: EventOf<"receipt">[];
}

export interface Call extends EventOf<"call">, Acting {
  /** Absent if the process died during the call. */
  reply?: EventOf<"reply">;
  malformed?: boolean;
  graph?: EventOf<"graph">;
  dropped?: EventOf<"graph_dropped">["reason"];
}

export interface Substitution extends EventOf<"substitution">, Acting {
  /** The call that wrote the graph. */
  readonly author: number | null;
  certified: boolean;
}

export interface Supplied extends EventOf<"supplied">, Acting {}

export function stepsOf(events: readonly Event[]): Step[] {
  const steps: Step[] = [];
  const calls = new Map<number, Call>();
  const authors = new Map<string, number>();
  const owners = new Map<number, Acting>();
  const add = <T extends Step & Acting>(step: T): T => {
    steps.push(step);
    for (const action of step.actions) owners.set(action, step);
    return step;
  };
  for (const event of events) {
    if (event.type === "call") calls.set(event.call, add({ ...event, ...acting(null) }));
    else if (event.type === "fallback" || event.type === "turn") steps.push(event);
    else if (event.type === "trial" || event.type === "verdict") steps.push(event);
    else if (event.type === "snapshot")
      steps.push({ type: "snapshot", loop: event.loop, commit: event.commit, issues: event.issues });
    else if (event.type === "supplied") add({ ...event, ...acting(event.action) });
    else if (event.type === "substitution") {
      add({ ...event, ...acting(event.action), author: authors.get(event.graph) ?? null, certified: false });
    } else if (event.type === "certificate") {
      const step = steps.findLast((it) => it.type === "substitution");
      if (step?.request === event.request) step.certified = true;
    } else if (event.type === "receipt") {
      // A user's own arm may release actions that no event announces.
      (owners.get(event.action) ?? steps.findLast((it) => "receipts" in it))?.receipts.push(event);
    } else if ("call" in event) {
      const call = calls.get(event.call);
      if (!call) continue;
      annotate(call, event);
      if (event.type === "graph") authors.set(event.hash, event.call);
      if (event.type === "decision") for (const action of event.actions) owners.set(action, call);
    }
  }
  return steps;
}

export function callsOf(steps: readonly Step[]): Call[] {
  return steps.filter((step) => step.type === "call");
}

export function costOfSteps(steps: readonly Step[]): Cost {
  return callsOf(steps).reduce((cost, call) => plus(cost, costOf(call, call.reply)), NO_COST);
}

function acting(action: number | null): Acting {
  return { actions: action === null ? [] : [action], receipts: [] };
}

function annotate(call: Call, event: EventOf<"reply" | "decision" | "graph" | "graph_dropped">): void {
  if (event.type === "reply") call.reply = event;
  else if (event.type === "graph") call.graph = event;
  else if (event.type === "graph_dropped") call.dropped = event.reason;
  else {
    call.malformed = event.malformed;
    call.actions.push(...event.actions);
  }
}
