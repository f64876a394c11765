import { type ChildProcess, spawn } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { packaged } from "../config/paths.js";
import { bubblewrap, LIBRARY, SCRATCH } from "./bubblewrap.js";
import { findPython, NOBODY, type Python, SYSTEM_PATH } from "./system.js";
import type { Limits, SandboxOptions } from "./types.js";

const SOURCES = packaged("src", "sandbox", "python", "hmm");
const START = "import sys, json; del sys.path[0]; from hmm.supervisor import serve; serve(json.loads(sys.argv.pop()))";

export interface Launched {
  readonly child: ChildProcess;
  /** The folder that stands in for the sandbox's own file system, where there is no isolation. */
  readonly home: string | null;
}

/** Starts a supervisor. It is detached, since a first Ctrl-C lets episodes finish; it ends when its input closes. */
export function launch(options: SandboxOptions, limits: Limits): Launched {
  const python = findPython();
  const names = fs.readdirSync(SOURCES).filter((name) => name.endsWith(".py"));
  if (NOBODY) for (const socket of options.sockets ?? []) fs.chownSync(socket, NOBODY.uid, NOBODY.gid);
  if (options.mode === "none") return launchBare(options, python, names);
  const { command, dropsRoot } = bubblewrap({
    python: python.path,
    mounts: [...python.roots, ...(options.mounts ?? []), ...(options.sockets ?? [])].sort(),
    files: names.map((name) => `${LIBRARY}/hmm/${name}`),
    diskBytes: limits.diskBytes,
  });
  const files = names.map((name) => fs.openSync(join(SOURCES, name), "r"));
  const [program = "", ...args] = [...command, python.path, ...startArguments(options, SCRATCH, null)];
  const child = spawn(program, args, {
    cwd: "/",
    env: environment(python, LIBRARY, SCRATCH[1]),
    stdio: ["pipe", "pipe", "pipe", ...files],
    detached: true,
    ...(dropsRoot ? null : NOBODY),
  });
  for (const file of files) fs.closeSync(file);
  return { child, home: null };
}

function launchBare(options: SandboxOptions, python: Python, names: readonly string[]): Launched {
  const home = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "hmm-sandbox-")));
  const [workspace, temporary] = [join(home, "workspace"), join(home, "tmp")];
  const folders = [workspace, temporary, join(home, "hmm"), join(home, "bin")];
  for (const folder of folders) fs.mkdirSync(folder);
  for (const name of names) fs.copyFileSync(join(SOURCES, name), join(home, "hmm", name));
  for (const name of ["python", "python3"]) fs.symlinkSync(python.path, join(home, "bin", name));
  if (NOBODY) for (const folder of [home, ...folders]) fs.chownSync(folder, NOBODY.uid, NOBODY.gid);
  const child = spawn(python.path, startArguments(options, [workspace, temporary], home), {
    cwd: workspace,
    env: environment(python, home, temporary),
    detached: true,
    ...NOBODY,
  });
  return { child, home };
}

function startArguments({ preload = [] }: SandboxOptions, scratch: readonly string[], home: string | null): string[] {
  return ["-c", START, JSON.stringify({ scratch, home, preload })];
}

function environment(python: Python, library: string, temporary: string): Record<string, string> {
  const own = python.roots.length > 0 ? [dirname(python.path)] : [];
  return {
    PATH: [...own, `${library}/bin`, ...SYSTEM_PATH].join(":"),
    HOME: temporary,
    TMPDIR: temporary,
    LANG: "C.UTF-8",
    PYTHONPATH: library,
    PYTHONHASHSEED: "0",
    PYTHONUNBUFFERED: "1",
    PYTHONNOUSERSITE: "1",
    // Bytecode is matched to its source by size and whole seconds, so a quick edit could run the old code.
    PYTHONDONTWRITEBYTECODE: "1",
    // numpy would otherwise start a thread for each core, and spend the CPU limit that much faster.
    OPENBLAS_NUM_THREADS: "1",
  };
}
