import { existsSync, realpathSync } from "node:fs";
import { basename, isAbsolute, join, resolve } from "node:path";
import { execa } from "execa";
import { UsageError } from "../../config/errors.js";
import type { Score } from "../../ledger/events.js";
import { openSandbox } from "../../sandbox/sandbox.js";
import type { Sandbox, WorkspaceFile } from "../../sandbox/types.js";
import { remark } from "../../terminal/text.js";
import { codingEnvironment, receiptOf } from "../coding.js";
import type { Environment, Stage, StageOptions } from "../types.js";

export interface FolderTask {
  readonly id: string;
  readonly folder: string;
  readonly instruction: string;
  /** The files and folders that are graded. */
  readonly answer: readonly string[];
  readonly test: string;
  readonly check?: string;
  /** Text that the test command prints only when it has run to its end. */
  readonly expect?: string;
  readonly cpu_seconds: number;
  readonly memory_mib: number;
  readonly files: readonly WorkspaceFile[];
  readonly hidden: readonly WorkspaceFile[];
  readonly needs: readonly Needs[];
}

interface Needs {
  /** The folder that `mounts` and `setup` are relative to. */
  readonly from: string;
  readonly place: string;
  readonly mounts: readonly string[];
  readonly setup?: string;
}

export async function startFolders(tasks: readonly FolderTask[], options: StageOptions): Promise<Stage> {
  const { sandbox: mode, mounts: hostMounts = [], sockets } = options;
  await (await openSandbox({ mode })).close();
  const needs = new Map(tasks.flatMap((task) => task.needs.map((need) => [need.place, need] as const)));
  const graded = tasks.map(({ folder }) => `${realpathSync(folder)}/`);
  for (const need of needs.values()) await prepare(need, graded);
  const open = new Set<Sandbox>();
  const furnished = async (task: FolderTask, files: readonly WorkspaceFile[]): Promise<Sandbox> => {
    const mounts = mountsOf(task);
    const { cpu_seconds: cpuSeconds, memory_mib } = task;
    // Compilers and test runners start threads for every core.
    const limits = { cpuSeconds, wallSeconds: cpuSeconds, memoryBytes: memory_mib * 2 ** 20, processes: 1024 };
    const sandbox = await openSandbox({
      mode,
      limits,
      mounts: [...hostMounts, ...mounts.map(({ link }) => link)],
      sockets,
    });
    open.add(sandbox);
    const byPath = new Map([...mounts.filter(({ path }) => path), ...files].map((file) => [file.path, file]));
    await sandbox.write([...byPath.values()]);
    return { ...sandbox, close: () => sandbox.close().finally(() => open.delete(sandbox)) };
  };
  const byId = new Map(tasks.map((task) => [task.id, task]));
  return {
    async open(id) {
      const task = byId.get(id);
      if (!task) throw new UsageError(`there is no task "${id}"`);
      return openTask(task, (files) => furnished(task, files));
    },
    close: async () => void (await Promise.all([...open].map((sandbox) => sandbox.close()))),
  };
}

async function openTask(task: FolderTask, open: (files: readonly WorkspaceFile[]) => Promise<Sandbox>) {
  const sandbox = await open(task.files);
  const path = mountsOf(task).flatMap(({ link }) => [join(link, "bin"), join(link, ".bin")].filter(existsSync));
  const shell = (where: Sandbox, command: string) => where.exec(["bash", "-c", command], { path });
  const checkCommand = task.check ?? task.test;
  // Only the answer is carried into a new sandbox, so that edited tests and planted settings count for nothing.
  const score = async (): Promise<Score> => {
    const answer = await sandbox.read(task.answer);
    if (!answer) return { passed: 0, total: 1 };
    const given = task.files.filter((file) => !task.answer.some((top) => `${file.path}/`.startsWith(`${top}/`)));
    const grading = await open([...given, ...task.hidden, ...answer.filter(({ path }) => !hidden.has(path))]);
    const { exit, output } = await shell(grading, task.test).finally(grading.close);
    return { passed: Number(exit === 0 && output.includes(task.expect ?? "")), total: 1 };
  };
  const hidden = new Set(task.hidden.map((file) => file.path));
  return codingEnvironment(sandbox, {
    instruction: task.instruction,
    answerFile: task.answer[0] ?? "",
    checkCommand,
    path,
    isCheck: (command) => command === checkCommand,
    check: async () => receiptOf(await shell(sandbox, checkCommand), sandbox.limits),
    shell: (command) => shell(sandbox, command),
    score,
  }) satisfies Environment;
}

/** `link` is the mount's real path. A relative mount also has a `path` in the workspace that leads there. */
function mountsOf({ needs }: FolderTask): { path: string; link: string }[] {
  return needs.flatMap(({ from, mounts }) =>
    mounts.map((mount) => ({
      path: isAbsolute(mount) ? "" : basename(mount),
      link: realpathSync(resolve(from, mount)),
    })),
  );
}

/** The setup is the user's own command and may need the network, so it runs outside the sandbox. */
async function prepare({ from, place, mounts, setup }: Needs, taskFolders: readonly string[]): Promise<void> {
  if (setup) {
    remark(`Running the setup of ${place}: ${setup}`);
    const { failed, exitCode } = await execa("bash", ["-ec", setup], {
      cwd: from,
      stdio: ["ignore", 2, 2],
      reject: false,
    });
    if (failed) throw new UsageError(`${place}: its setup failed with exit code ${exitCode}`);
  }
  for (const mount of mounts) {
    const path = resolve(from, mount);
    if (!existsSync(path)) throw new UsageError(`${place}: the mount ${path} does not exist`);
    const real = join(realpathSync(path), "/");
    const reveals = (secret: string): boolean => secret.startsWith(real) || real.startsWith(secret);
    if (taskFolders.some((folder) => reveals(`${folder}hidden/`) || reveals(`${folder}reference/`))) {
      throw new UsageError(`${place}: the mount "${mount}" would show hidden tests or references to the agent`);
    }
  }
}
