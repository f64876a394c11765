import { availableParallelism } from "node:os";
import { lease, type Supply } from "./lease.js";
import { DEFAULT_LIMITS } from "./limits.js";
import { type Supervisor, startSupervisor } from "./supervisor.js";
import { takeTurns } from "./turns.js";
import type { Sandbox, SandboxOptions } from "./types.js";

/** Sandboxes of one kind. Their processes are emptied and used again, which spares starting an interpreter. */
export interface Pool {
  /** Starts a process ahead of its use. Throws where none can be had. */
  warm(): Promise<void>;
  open(): Sandbox;
  close(): Promise<void>;
}

/** One sandbox on its own. Closing it also ends a command that is under way. */
export async function openSandbox(options: SandboxOptions): Promise<Sandbox> {
  const pool = createPool(options);
  await pool.warm();
  return { ...pool.open(), close: pool.close };
}

export function createPool(options: SandboxOptions): Pool {
  const limits = { ...DEFAULT_LIMITS, ...options.limits };
  const started: Promise<Supervisor>[] = [];
  const idle: Supervisor[] = [];
  let closed = false;
  const start = (): Promise<Supervisor> => {
    if (closed) throw new Error("The sandbox is closed.");
    const supervisor = startSupervisor(options, limits);
    started.push(supervisor);
    return supervisor;
  };
  const supply: Supply = {
    limits,
    take: async () => idle.pop() ?? start(),
    giveBack: (supervisor) => void idle.push(supervisor),
    inTurn: takeTurns(availableParallelism()),
  };
  return {
    warm: () => supply.take().then(supply.giveBack),
    open: () => lease(supply),
    async close() {
      closed = true;
      idle.length = 0;
      await Promise.allSettled(started.splice(0).map(async (supervisor) => (await supervisor).stop()));
    },
  };
}
