import { setTimeout as sleep } from "node:timers/promises";
import type { Halt } from "../actor/types.js";
import { messageOf } from "../config/errors.js";
import { asOutage, stop } from "../run/halt.js";
import type { Clerk } from "./clerk.js";
import { MAIL_AT_ONCE, type Office } from "./office.js";
import type { Timing } from "./protocol.js";
import { briefly, RETRY_MS, reasonOf } from "./redis.js";
import type { Roster } from "./roster.js";

export interface Desk {
  readonly office: Office;
  readonly clerk: Clerk;
  readonly roster: Roster;
  readonly timing: Timing;
  readonly address: string;
  readonly abort?: AbortSignal;
  mustStop(): Halt | null;
  note(text: string): void;
}

/** The run cannot go on, and what is in Redis must stay there for the command that resumes it. */
class Stranded extends Error {}

const JOBS_AT_ONCE = 1000;
const SUPPLY_MS = 200;
const FAREWELL_MS = 3000;

/** The coordinator's loop. It ends when every episode has settled, or gives the reason why not. */
export async function attend(desk: Desk): Promise<Halt | null> {
  let halt: Halt | null;
  try {
    desk.clerk.adopt(await persist(desk, desk.office.holds));
    halt = await oversee(desk);
  } catch (error) {
    await briefly(desk.office.withdraw());
    return error instanceof Stranded ? stop(error.message) : asOutage(error);
  }
  await farewell(desk).catch((error: unknown) => {
    desk.note(`The run's keys may be left in ${desk.address}: ${messageOf(error)}`);
  });
  return halt;
}

async function oversee(desk: Desk): Promise<Halt | null> {
  const { office, clerk, roster, timing, abort, note } = desk;
  const [announce, supply] = [every(timing.beat), every(SUPPLY_MS)];
  let halt: Halt | null = null;
  let alone = false;
  const began = performance.now();
  while (clerk.unsettled > 0) {
    if (announce()) await persist(desk, office.announce);
    const caughtUp = await takeMail(desk, () => !halt && !desk.mustStop());
    const reason: Halt | null = desk.mustStop() ?? (caughtUp ? roster.review() : null);
    if (reason && !halt) await persist(desk, office.recall);
    halt ??= reason;
    if (halt && (abort?.aborted || !clerk.busy)) return halt;
    if (!halt && supply()) await persist(desk, () => office.supply(() => roster.offerable(JOBS_AT_ONCE)));
    const unattended: boolean = roster.size === 0 && performance.now() - began > timing.beat;
    if (unattended && !alone) note(`Waiting for workers. Start one with: hmm worker --queue ${desk.address}`);
    alone = unattended;
  }
  return null;
}

/** Reports are in the ledger before they are answered or deleted. Says whether these were all that had come. */
async function takeMail(desk: Desk, open: () => boolean): Promise<boolean> {
  const { office, clerk, roster } = desk;
  const mail = await persist(desk, office.receive);
  const answers = mail.flatMap(({ report }) => {
    const answer = report && roster.take(report, open());
    return answer && report.ask !== undefined ? [{ ...answer, worker: report.worker, ask: report.ask }] : [];
  });
  if (mail.length > 0) await persist(desk, () => office.answer(mail, answers, clerk.holds()));
  return mail.length < MAIL_AT_ONCE;
}

/** Workers that are cut short still tell what their calls cost, and are then done with the run's keys. */
async function farewell(desk: Desk): Promise<void> {
  const hurried = { ...desk, abort: AbortSignal.abort(), note: () => {} };
  await desk.office.withdraw();
  const deadline = performance.now() + FAREWELL_MS;
  while (desk.roster.size > 0 && performance.now() < deadline) await takeMail(hurried, () => false);
  await desk.office.clear();
}

/** Every step in Redis can be taken twice, so it is tried until Redis is back or patience ends. */
async function persist<T>({ roster, timing, address, abort, note }: Desk, step: () => Promise<T>): Promise<T> {
  for (let since: number | undefined; ; await sleep(RETRY_MS)) {
    try {
      const result = await step();
      if (since === undefined) return result;
      note(`The queue at ${address} is back.`);
      roster.forgive();
      return result;
    } catch (error) {
      const reason = `the queue at ${address} fails (${reasonOf(error)})`;
      if (since === undefined) note(`Waiting up to ${timing.patience / 1000} s, since ${reason}`);
      since ??= performance.now();
      if (abort?.aborted || performance.now() - since > timing.patience) throw new Stranded(reason);
    }
  }
}

/** Gives a function that is true at most once in so many ms. */
function every(ms: number): () => boolean {
  let last = -Infinity;
  return () => {
    if (performance.now() - last < ms) return false;
    last = performance.now();
    return true;
  };
}
