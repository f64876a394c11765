import { DEFAULT_LIMITS } from "./limits.js";
import { type Supervisor, startSupervisor } from "./supervisor.js";
import type { Job, Limits, Outcome, Sandbox, SandboxOptions, WorkspaceFile } from "./types.js";

/** Sandboxes of one kind. A closed one is emptied and handed out again, which spares starting an interpreter. */
export interface Pool {
  open(): Promise<Sandbox>;
  close(): Promise<void>;
}

/** One sandbox on its own. Closing it also ends a command that is under way. */
export async function openSandbox(options: SandboxOptions): Promise<Sandbox> {
  const pool = createPool(options);
  return { ...(await pool.open()), close: pool.close };
}

export function createPool(options: SandboxOptions): Pool {
  const limits = { ...DEFAULT_LIMITS, ...options.limits };
  const started: Promise<Supervisor>[] = [];
  const idle: Supervisor[] = [];
  const start = (): Promise<Supervisor> => {
    const supervisor = startSupervisor(options, limits);
    started.push(supervisor);
    return supervisor;
  };
  return {
    open: async () => lease(idle.pop() ?? (await start()), limits, (supervisor) => idle.push(supervisor)),
    async close() {
      idle.length = 0;
      await Promise.allSettled(started.splice(0).map(async (supervisor) => (await supervisor).stop()));
    },
  };
}

function lease(supervisor: Supervisor, limits: Limits, giveBack: (supervisor: Supervisor) => void): Sandbox {
  let queue: Promise<unknown> = Promise.resolve();
  let pending = 0;
  let clean = true;
  let closed: Promise<void> | undefined;
  const run = (job: Job, options: Parameters<Sandbox["run"]>[1] = {}): Promise<Outcome> => {
    if (closed) throw new Error("The sandbox is closed.");
    pending++;
    const outcome = queue.then(async () => {
      const reply = await supervisor.request(job, { ...limits, ...options.limits }, options.last ?? false);
      clean = reply.clean;
      pending--;
      return reply;
    });
    queue = outcome;
    return outcome;
  };
  const close = async (): Promise<void> => {
    if (pending === 0 && (clean || (await supervisor.request(null, limits, true)).clean)) giveBack(supervisor);
    else await supervisor.stop();
  };
  return {
    limits,
    run,
    exec: (command, { env = {}, path = [], limits } = {}) => run({ kind: "exec", command, env, path }, { limits }),
    write: (files) => run({ kind: "write", files: files.map(portable) }),
    async read(paths) {
      const { exit, result } = await run({ kind: "collect", paths });
      if (exit !== 0) return null;
      const files: { path: string; base64: string; executable: boolean }[] = JSON.parse(result.toString());
      return files.map(({ base64, ...file }) => ({ ...file, content: Buffer.from(base64, "base64") }));
    },
    close: () => {
      closed ??= close();
      return closed;
    },
  };
}

function portable(file: WorkspaceFile): object {
  if ("link" in file) return file;
  return { path: file.path, base64: Buffer.from(file.content).toString("base64"), executable: !!file.executable };
}
