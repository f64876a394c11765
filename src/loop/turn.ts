import { actionOf } from "../actor/dialects/calls.js";
import { type Meter, openMeter } from "../actor/meter.js";
import type { Halt, Message } from "../actor/types.js";
import type { HostAdapter } from "../arms/adapter.js";
import type { Arm } from "../arms/types.js";
import type { Environment } from "../bench/types.js";
import { canonical } from "../config/hash.js";
import { seedFor } from "../config/seeded.js";
import type { Action } from "../graph/types.js";
import type { Journal } from "../ledger/writer.js";
import type { Ran } from "./formats.js";
import type { Episode, Rig, Role } from "./types.js";

export interface Assignment {
  readonly role: Role;
  readonly environment: Environment;
  /**
   * What the built-in host says before the instruction. With it, the arm works as in an everyday conversation. Null
   * leaves the arm its own prompts and stop rules, as on any task of a benchmark.
   */
  readonly opening: readonly Message[] | null;
}

/** What a role said and ran. */
export interface Taken {
  readonly kind: "taken";
  readonly replies: string[];
  readonly ran: Ran[];
  /** The budget ended the turn. */
  cut: boolean;
}

/** Lets the host work in one role, behind an arm of its own. The caller closes the environment. */
export async function takeTurn({ role, environment, opening }: Assignment, episode: Episode, rig: Rig) {
  const { diary, ceiling } = episode;
  const journal = diary.journal(role);
  const loop = diary.snapshots.length + 1;
  journal.record({ type: "turn", loop, role });
  // The condition is no part of the seed, so conditions that ask the same get the same.
  const seed = seedFor(`${rig.seed} ${diary.id.task} ${diary.id.repeat} ${loop} ${role}`);
  const meter = meterAfter(diary.calls, journal, (numbered) => openMeter({ ...rig, journal: numbered, seed }));
  const taken: Taken = { kind: "taken", replies: [], ran: [], cut: false };
  const openArm = (given: HostAdapter): Arm => {
    const adapter = opening ? { ...given, check: null } : given;
    const arm = rig.arm.open({ meter, journal, adapter, actor: rig.profile, openEnded: opening !== null });
    return overhear(arm, taken, { opening, shell: given.check, spent: () => diary.tokens >= ceiling });
  };
  const ending = await rig.host.play(environment, openArm, { ...rig, meter, verbatim: opening !== null });
  const halt: Halt | null = ending.kind === "halt" ? ending : rig.objection();
  return halt ?? taken;
}

/** A meter whose calls are numbered on from those of the episode's earlier turns. */
function meterAfter(earlier: number, journal: Journal, open: (journal: Journal) => Meter): Meter {
  const meter = open({
    store: journal.store,
    record: (event) => journal.record("call" in event ? { ...event, call: earlier + event.call } : event),
  });
  return async (request, label) => {
    const reply = await meter(request, label);
    return reply.kind === "answered" ? { ...reply, call: earlier + reply.call } : reply;
  };
}

interface Listening extends Pick<Assignment, "opening"> {
  /** Any call of the host's shell, which tells its name and, first among the arguments, the command's. */
  readonly shell: Action | null;
  spent(): boolean;
}

/** Stands between the host and the arm, where replies and receipts look the same under every host. */
function overhear(arm: Arm, taken: Taken, { opening, shell, spent }: Listening): Arm {
  const [argument = ""] = Object.keys(shell?.args ?? {});
  const actions = new Map<string, Action>();
  const decided: string[] = [];
  return {
    async next({ messages, ...request }) {
      taken.cut = spent();
      if (taken.cut) return { kind: "end", outcome: "unfinished" };
      const lead = messages[0]?.role === "user" ? (opening ?? []) : [];
      const step = await arm.next({ ...request, messages: [...lead, ...messages] });
      if (step.kind !== "reply") return step;
      const calls = step.message.tool_calls ?? [];
      taken.replies.push(step.message.content ?? "");
      for (const call of calls) actions.set(call.id, actionOf(call));
      decided.push(canonical(calls.map(actionOf)));
      // In a conversation no rule of the arm stops a role that goes in circles.
      const circles = opening && calls.length > 0 && decided.at(-1) === decided.at(-2);
      return circles ? { kind: "end", outcome: "repeated" } : step;
    },
    observe(id, receipt) {
      arm.observe(id, receipt);
      const action = actions.get(id);
      const command = action?.tool === shell?.tool ? action?.args[argument] : null;
      if (typeof command === "string") taken.ran.push({ command, exit: receipt.exit });
    },
  };
}
