import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { codingEnvironment, receiptOf } from "../bench/coding.js";
import type { Environment } from "../bench/types.js";
import { UsageError } from "../config/errors.js";
import { createPool, openSandbox } from "../sandbox/sandbox.js";
import type { Outcome, Sandbox, SandboxOptions, WorkspaceFile } from "../sandbox/types.js";
import { isWithin, MOST_BYTES, type RegularFile, regular, writeOut } from "./files.js";

/** Where a role finds the details that its prompt leaves out. It is never committed. */
export const DETAILS = ".hmm/issues.md";

/** An environment that is a sandbox with a copy of the project in it. */
export type Desk = Environment & Required<Pick<Environment, "workspace">>;

export interface Workshop {
  /** A copy that is thrown away when it is closed. */
  copy(files: readonly WorkspaceFile[]): Promise<Desk>;
  /** A read-only mount. */
  readOnly(files: readonly WorkspaceFile[]): Promise<Desk>;
  close(): Promise<void>;
}

export interface Fittings extends Pick<SandboxOptions, "mounts" | "sockets" | "limits"> {
  /** Links from the project into the mounts, and folders to put first on PATH. */
  readonly links?: readonly WorkspaceFile[];
  readonly path?: readonly string[];
  /** What a code block of the text dialect is written to. */
  readonly file: string;
}

/** Lists what git would add. It runs inside the sandbox, so that nothing outside reads what the Developer left. */
const LIST = `exec 2>/dev/null; find . -name .git -prune -exec rm -rf {} +
export GIT_DIR=$(mktemp -d) GIT_CONFIG_GLOBAL=/dev/null
git init -q --bare && git --work-tree=. ls-files -z --others --exclude-standard -x __pycache__`;

export async function openWorkshop({ links = [], path = [], file, ...given }: Fittings): Promise<Workshop> {
  const options = { ...given, mode: "bubblewrap" } as const;
  const pool = createPool(options);
  const linked = (files: readonly WorkspaceFile[]): WorkspaceFile[] => [
    ...files,
    ...links.filter((link) => !files.some((other) => isWithin(other.path, link.path))),
  ];
  const workshop: Workshop = {
    async copy(files) {
      const sandbox = await pool.open();
      await furnish(sandbox, linked(files));
      return deskOf(sandbox, path, file);
    },
    readOnly: async (files) => deskOf(await mounted(linked(files), options), path, file),
    close: pool.close,
  };
  const probe = await pool.open();
  if (await collect(probe, []).finally(probe.close)) return workshop;
  await pool.close();
  throw new UsageError("the sandbox has no git, which must lie under /usr: run `sudo apt-get install git`");
}

export async function furnish(sandbox: Sandbox, files: readonly WorkspaceFile[]): Promise<void> {
  const { exit, output, limit } = await sandbox.write(files);
  if (exit !== 0) throw new UsageError(`cannot copy the project into a sandbox: ${limit ?? output}`);
}

/** The regular files of a workspace that are tracked or not ignored. Null if they are unreadable or too large. */
export async function collect(sandbox: Sandbox, tracked: readonly WorkspaceFile[]): Promise<RegularFile[] | null> {
  const { exit, output, partial } = await sandbox.exec(["bash", "-c", LIST], { limits: { keptBytes: 2 ** 23 } });
  if (exit !== 0 || partial) return null;
  const paths = new Set([...output.split("\0").slice(0, -1), ...tracked.map(({ path }) => path)]);
  const found = await sandbox.read([...paths].filter((path) => path !== DETAILS));
  const files = regular(found ?? []);
  return found && files.reduce((total, { content }) => total + content.length, 0) <= MOST_BYTES ? files : null;
}

export function shellIn({ sandbox, path }: Desk["workspace"], command: string): Promise<Outcome> {
  return sandbox.exec(["bash", "-c", command], { path });
}

function deskOf(sandbox: Sandbox, path: readonly string[], answerFile: string): Desk {
  const workspace = { sandbox, path };
  const environment = codingEnvironment(sandbox, {
    instruction: "",
    answerFile,
    checkCommand: "",
    isCheck: () => false,
    check: async () => receiptOf(await shellIn(workspace, "false"), sandbox.limits),
    shell: (command) => shellIn(workspace, command),
    score: () => Promise.reject(new Error("A role's turn has no score.")),
  });
  return { ...environment, workspace };
}

/** A sandbox in which every command starts in the mount. The mode of a file could be changed back; a mount's cannot. */
async function mounted(files: readonly WorkspaceFile[], options: SandboxOptions): Promise<Sandbox> {
  // The outer folder keeps other users out. Under root the sandbox is one of them, so it needs the inner one readable.
  const outer = mkdtempSync(join(tmpdir(), "hmm-project-"));
  const folder = join(outer, "project");
  const remove = (): void => rmSync(outer, { recursive: true, force: true });
  try {
    writeOut(folder, files);
    await execa("chmod", ["-R", "a+rX", folder], { detached: true });
    const sandbox = await openSandbox({ ...options, mounts: [...(options.mounts ?? []), folder] });
    const exec: Sandbox["exec"] = (command, how) => sandbox.exec(["env", "-C", folder, ...command], how);
    const write: Sandbox["write"] = (written) => exec(["tee", "--", ...written.map(({ path }) => `${folder}/${path}`)]);
    return { ...sandbox, exec, write, close: () => sandbox.close().finally(remove) };
  } catch (error) {
    remove();
    throw error;
  }
}
