import { execFileSync } from "node:child_process";
import { existsSync, lstatSync, readdirSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { cached, packaged } from "../config/paths.js";
import { findBubblewrap, NOBODY } from "./system.js";

export const SCRATCH = ["/workspace", "/tmp", "/dev/shm"] as const;
export const LIBRARY = "/opt/hmm";

const SYSTEM_ROOTS = ["/bin", "/sbin", "/lib", "/lib32", "/lib64"];
const SYSTEM_SETTINGS = /^(alternatives|ld\.so\..*|java-.*|python3.*|mime\.types)$/;

interface Layout {
  readonly python: string;
  readonly mounts: readonly string[];
  /** Library files by their path inside, in the order of their descriptors, from 3 up. */
  readonly files: readonly string[];
  readonly diskBytes: number;
}

/** The command that a program is appended to, and whether it gives up root by itself. */
export function bubblewrap({ python, mounts, files, diskBytes }: Layout): { command: string[]; dropsRoot: boolean } {
  const program = findBubblewrap();
  // A mount may lie in a folder that only root can enter. Then root first binds it where the sandbox's user can.
  const staged = NOBODY !== null && mounts.length > 0;
  const source = (mount: string, index: number): string => (staged ? `/sys/${index}` : mount);
  const size = supports(program, "--size") ? ["--size", String(diskBytes + 2 ** 20)] : [];
  // What leads to a mount in /tmp is read-only, so that nothing can be left there for the next episode.
  const covers = [...new Set(mounts.flatMap((mount) => /^\/tmp\/[^/]+(?=\/)/.exec(mount) ?? []))];
  const sealed = covers.filter((cover) => !mounts.includes(cover));
  const hidden = privateFolders();
  const command = [
    ...(staged ? stage(program, mounts, source) : []),
    ...[program, "--unshare-all", "--unshare-user", "--as-pid-1", "--die-with-parent", "--hostname", "sandbox"],
    ...(supports(program, "--disable-userns") ? ["--disable-userns"] : []),
    ...systemMounts(),
    ...["--proc", "/proc", "--dev", "/dev"],
    ...SCRATCH.flatMap((folder) => [...size, "--tmpfs", folder]),
    ...[...hidden, ...sealed].flatMap((folder) => ["--tmpfs", folder]),
    ...mounts.flatMap((mount, index) => ["--ro-bind", source(mount, index), mount]),
    ...files.flatMap((file, index) => ["--file", String(3 + index), file]),
    ...["python", "python3"].flatMap((name) => ["--symlink", python, `${LIBRARY}/bin/${name}`]),
    ...[...hidden, ...sealed, "/dev", "/"].flatMap((folder) => ["--remount-ro", folder]),
    ...["--chdir", SCRATCH[0]],
  ];
  return { command, dropsRoot: staged };
}

function stage(program: string, mounts: readonly string[], target: (mount: string, index: number) => string): string[] {
  return [
    ...[program, "--dev-bind", "/", "/", "--tmpfs", "/sys", "--cap-add", "ALL"],
    ...mounts.flatMap((mount, index) => ["--ro-bind", mount, target(mount, index)]),
    ...["setpriv", `--reuid=${NOBODY?.uid}`, `--regid=${NOBODY?.gid}`, "--clear-groups", "--inh-caps=-all"],
  ];
}

function systemMounts(): string[] {
  const roots = SYSTEM_ROOTS.filter((root) => existsSync(root)).flatMap((root) =>
    lstatSync(root).isSymbolicLink() ? ["--symlink", readlinkSync(root), root] : ["--ro-bind", root, root],
  );
  const settings = readdirSync("/etc").filter((name) => SYSTEM_SETTINGS.test(name));
  return [
    "--ro-bind",
    "/usr",
    "/usr",
    ...roots,
    ...settings.flatMap((n) => ["--ro-bind-try", `/etc/${n}`, `/etc/${n}`]),
  ];
}

/** Containers often keep the project, and so its data and runs, under /usr, which is otherwise visible. */
function privateFolders(): string[] {
  const folders = ["/usr/src", process.cwd(), homedir(), packaged(), cached(), process.env.HMM_DATA_DIR ?? ""]
    // What this user cannot reach counts as absent, since the sandbox cannot reach it either.
    .filter((folder) => existsSync(folder) && statSync(folder).isDirectory())
    .map((folder) => realpathSync(folder))
    .filter((folder) => folder.startsWith("/usr/") && !/^\/usr(\/local)?(\/(s?bin|lib\w*|share))?$/.test(folder));
  return [...new Set(folders)].filter((folder) => !folders.some((other) => folder.startsWith(`${other}/`)));
}

let help: string | undefined;

/** Ubuntu 22.04 ships bubblewrap 0.6, which lacks some flags. */
function supports(program: string, flag: string): boolean {
  help ??= execFileSync(program, ["--help"], { encoding: "utf8" });
  return help.includes(flag);
}
