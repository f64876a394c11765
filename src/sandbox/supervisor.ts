import { readFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { release } from "node:os";
import { launch } from "./launch.js";
import { explainFailure } from "./system.js";
import type { Job, Limits, Outcome, SandboxOptions } from "./types.js";

/** `clean` says that the sandbox was emptied and is as good as new. */
export type Reply = Outcome & { readonly clean: boolean };

export interface Order {
  readonly limits: Limits;
  /** Whether to empty the sandbox after the job: always, never, or only if it holds nothing but `files` as they were. */
  readonly last: boolean | "if untouched";
  /** Contents by name, for the top of an empty workspace. They are written before the job starts. */
  readonly files?: ReadonlyMap<string, Buffer>;
}

/** The line to one python/hmm/supervisor.py. It takes one request at a time. */
export interface Supervisor {
  request(job: Job | null, order: Order): Promise<Reply>;
  stop(): Promise<void>;
}

const LENGTHS = 12;
const BROKEN: Reply = {
  exit: null,
  limit: null,
  output: "The sandbox has stopped.",
  partial: false,
  cpuSeconds: 0,
  result: Buffer.alloc(0),
  clean: false,
};

export async function startSupervisor(options: SandboxOptions, initial: Limits): Promise<Supervisor> {
  const { child, home } = launch(options, initial);
  let stderr = "";
  let deliver: (reply: Reply) => void = () => {};
  child.stderr?.on("data", (chunk: Buffer) => {
    stderr = (stderr + chunk).slice(-2000);
  });
  child.on("error", (error) => {
    stderr += error.message;
  });
  child.stdin?.on("error", () => {}); // The close that follows reports it.
  child.stdout?.on(
    "data",
    replies((reply) => deliver(reply)),
  );
  let alive = true;
  const closed = new Promise((resolve) => child.on("close", resolve)).then(async () => {
    alive = false;
    deliver(BROKEN);
    if (home) await rm(home, { recursive: true, force: true });
  });
  const others = foreignTasks(options);
  const supervisor: Supervisor = {
    request: (job, { limits, ...order }) =>
      new Promise((resolve) => {
        if (!alive) return resolve(BROKEN);
        deliver = resolve;
        child.stdin?.write(encode(job, order, { ...limits, processCeiling: others + limits.processes + 8 }));
      }),
    stop() {
      child.stdin?.end();
      return closed;
    },
  };
  if ((await supervisor.request(null, { limits: initial, last: true })).clean) return supervisor;
  await supervisor.stop();
  throw explainFailure(stderr);
}

/** The kernel counts a user's processes for each user namespace from Linux 5.14, and otherwise all together. */
function foreignTasks({ mode }: SandboxOptions): number {
  if (mode === "bubblewrap" && release().localeCompare("5.14", "en", { numeric: true }) >= 0) return 0;
  return 256 + Number(/\/(\d+)/.exec(readFileSync("/proc/loadavg", "utf8"))?.[1] ?? 0);
}

/** A request is the lengths of its header and its job, then the header, the files' contents and the job. */
function encode(job: Job | null, { last, files = new Map() }: Omit<Order, "limits">, limits: object): Buffer {
  const sizes = [...files].map(([name, content]) => [name, content.length]);
  const header = Buffer.from(JSON.stringify({ limits, last, files: sizes }));
  const body = Buffer.from(job ? JSON.stringify(job) : "");
  const message = Buffer.concat([Buffer.alloc(8), header, ...files.values(), body]);
  message.writeUInt32LE(header.length, 0);
  message.writeUInt32LE(body.length, 4);
  return message;
}

/** A reply is three lengths, then a JSON header, the output and the result. */
function replies(deliver: (reply: Reply) => void): (chunk: Buffer) => void {
  let chunks: Buffer[] = [];
  let size = 0;
  return (chunk) => {
    chunks.push(chunk);
    size += chunk.length;
    if (size < LENGTHS) return;
    const lengths = Buffer.concat(chunks, LENGTHS);
    const outputAt = LENGTHS + lengths.readUInt32LE(0);
    const resultAt = outputAt + lengths.readUInt32LE(4);
    if (size < resultAt + lengths.readUInt32LE(8)) return;
    const message = Buffer.concat(chunks);
    [chunks, size] = [[], 0];
    const { lost, ...header } = JSON.parse(message.toString("utf8", LENGTHS, outputAt));
    const output = withGap(message.subarray(outputAt, resultAt), lost);
    deliver({ ...header, output, partial: lost > 0, result: message.subarray(resultAt) });
  };
}

function withGap(kept: Buffer, lost: number): string {
  if (lost === 0) return kept.toString();
  const half = kept.length >> 1;
  return `${kept.subarray(0, half)}\n[...]\n${kept.subarray(half)}`;
}
