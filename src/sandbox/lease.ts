import type { Order, Supervisor } from "./supervisor.js";
import type { Job, Limits, Outcome, Sandbox, WorkspaceFile } from "./types.js";

/** Where a sandbox gets a process, whose workspace is empty. */
export interface Supply {
  readonly limits: Limits;
  take(): Promise<Supervisor>;
  giveBack(supervisor: Supervisor): void;
  inTurn<T>(job: () => Promise<T>): Promise<T>;
}

/** Writes of this kind cannot fail in a workspace that holds nothing else. */
const SIMPLE = { name: /^\w[\w.-]{0,99}$/, bytes: 2 ** 16, files: 16 };
const WRITTEN: Outcome = { exit: 0, limit: null, output: "", partial: false, cpuSeconds: 0, result: Buffer.alloc(0) };

/**
 * An episode mostly waits for its actor. So while the workspace holds only simple files, they are kept here, and each
 * job borrows a process. The sandbox keeps that process once a job leaves any trace in it, or runs a program.
 */
export function lease(supply: Supply): Sandbox {
  const { limits } = supply;
  const files = new Map<string, Buffer>();
  let held: Supervisor | null = null;
  let queue: Promise<unknown> = Promise.resolve();
  let pending = 0;
  let closed: Promise<void> | undefined;

  const inOrder = (step: () => Promise<Outcome>): Promise<Outcome> => {
    if (closed) throw new Error("The sandbox is closed.");
    pending++;
    const outcome = queue.then(step).finally(() => pending--);
    queue = outcome;
    return outcome;
  };
  const send = async (job: Job, order: Order): Promise<Outcome> => {
    const furnished = held ? order : { ...order, files };
    const supervisor = held ?? (await supply.take());
    held = supervisor;
    if (closed) await supervisor.stop();
    const reply = await supervisor.request(job, furnished);
    if (order.last === true) files.clear();
    if (reply.clean && !closed) {
      held = null;
      supply.giveBack(supervisor);
    }
    return reply;
  };
  const perform = (job: Job, options: Parameters<Sandbox["run"]>[1] = {}): Promise<Outcome> => {
    const order = { limits: { ...limits, ...options.limits }, last: options.last ?? false };
    if (held || job.kind === "exec") return send(job, order);
    return supply.inTurn(() => send(job, { ...order, last: order.last || "if untouched" }));
  };
  const write = async (given: readonly WorkspaceFile[]): Promise<Outcome> => {
    if (held || files.size + given.length > SIMPLE.files || !given.every(isSimple)) {
      return perform({ kind: "write", files: given.map(portable) });
    }
    for (const { path, content } of given) files.set(path, Buffer.from(content));
    return WRITTEN;
  };
  const close = async (): Promise<void> => {
    if (held && pending === 0 && (await held.request(null, { limits, last: true })).clean) supply.giveBack(held);
    else await held?.stop();
  };

  const run: Sandbox["run"] = (job, options) => inOrder(() => perform(job, options));
  return {
    limits,
    run,
    exec: (command, { env = {}, path = [], limits } = {}) => run({ kind: "exec", command, env, path }, { limits }),
    write: (given) => inOrder(() => write(given)),
    read: async (paths) => collected(await run({ kind: "collect", paths })),
    close: () => {
      closed ??= close();
      return closed;
    },
  };
}

function isSimple(file: WorkspaceFile): file is Exclude<WorkspaceFile, { link: string }> {
  if ("link" in file || file.executable) return false;
  return SIMPLE.name.test(file.path) && Buffer.byteLength(file.content) <= SIMPLE.bytes;
}

function portable(file: WorkspaceFile): object {
  if ("link" in file) return file;
  return { path: file.path, base64: Buffer.from(file.content).toString("base64"), executable: !!file.executable };
}

function collected({ exit, result }: Outcome): WorkspaceFile[] | null {
  if (exit !== 0) return null;
  const files: { path: string; base64: string; executable: boolean }[] = JSON.parse(result.toString());
  return files.map(({ base64, ...file }) => ({ ...file, content: Buffer.from(base64, "base64") }));
}
