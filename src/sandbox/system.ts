import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { UsageError } from "../config/errors.js";

export const SYSTEM_PATH = ["/usr/local/bin", "/usr/bin", "/bin"];

/** Root is exempt from the process limit, so its sandboxes run as this user. */
export const NOBODY = process.getuid?.() === 0 && canBe(65534) ? { uid: 65534, gid: 65534 } : null;

const NO_ISOLATION = "or, if hmm already runs in a container of its own, pass --sandbox none";

/** The sandbox cannot be had on this machine as it is. */
export class Unavailable extends UsageError {
  constructor(
    readonly detail: string,
    readonly fix: string,
  ) {
    super(`${detail}: ${fix}`);
  }
}

export interface Python {
  readonly path: string;
  /** Folders outside /usr that it needs. */
  readonly roots: readonly string[];
}

/** The system's Python, not the one on PATH, which is often a shim in the home folder. */
export function findPython(): Python {
  if (process.platform !== "linux") throw new Unavailable("the sandbox needs Linux", "run hmm in a VM or a container");
  const chosen = process.env.HMM_PYTHON;
  if (chosen) return chosenPython(resolve(chosen));
  const path = findProgram("python3", SYSTEM_PATH);
  if (path) return { path, roots: [] };
  throw new Unavailable("there is no system Python", "run `sudo apt-get install python3`, or set HMM_PYTHON");
}

export function findBubblewrap(): string {
  const path = findProgram("bwrap", (process.env.PATH ?? "").split(delimiter));
  if (path) return path;
  throw new Unavailable("bubblewrap is not installed", `run \`sudo apt-get install bubblewrap\` ${NO_ISOLATION}`);
}

/** Names the cause of a sandbox that did not start, from what it printed. */
export function explainFailure(stderr: string): Unavailable {
  const last = stderr.trim().split("\n").at(-1) || "no message";
  const missing = /No module named '(\w+)'/.exec(last)?.[1];
  if (missing) {
    const fix = `run \`sudo apt-get install python3-${missing}\`, or set HMM_PYTHON to a Python that has it`;
    return new Unavailable(`the sandbox's Python has no ${missing}`, fix);
  }
  if (!last.startsWith("bwrap:")) {
    return new Unavailable(`the sandbox's Python did not start (${last})`, "set HMM_PYTHON to a usable Python 3.9+");
  }
  return new Unavailable(`bubblewrap cannot isolate here (${last})`, `${namespaceFix()} ${NO_ISOLATION}`);
}

function namespaceFix(): string {
  const restriction = "/proc/sys/kernel/apparmor_restrict_unprivileged_userns";
  if (!existsSync(restriction) || readFileSync(restriction, "utf8").trim() !== "1") {
    return "allow unprivileged user namespaces (sysctl user.max_user_namespaces and kernel.unprivileged_userns_clone)";
  }
  const profile = "abi <abi/4.0>, profile hmm-bwrap /usr/bin/bwrap flags=(unconfined) { userns, }";
  const install = "sudo tee /etc/apparmor.d/hmm-bwrap && sudo apparmor_parser -r /etc/apparmor.d/hmm-bwrap";
  return `AppArmor restricts user namespaces; allow them for bubblewrap with \`echo '${profile}' | ${install}\``;
}

function findProgram(name: string, folders: readonly string[]): string | undefined {
  return folders.map((folder) => join(folder, name)).find((path) => existsSync(path));
}

const asked = new Map<string, Python>();

function chosenPython(path: string): Python {
  try {
    const question = "import sys; print(sys.prefix); print(sys.base_prefix)";
    const ask = (): string[] =>
      execFileSync(path, ["-Ic", question], { encoding: "utf8", stdio: "pipe" }).trim().split("\n");
    const python = asked.get(path) ?? { path, roots: [...new Set(ask())].filter((root) => !/^\/usr(\/|$)/.test(root)) };
    asked.set(path, python);
    return python;
  } catch {
    throw new Unavailable(`HMM_PYTHON is ${path}, which does not run`, "set it to a Python program, or unset it");
  }
}

/** In a rootless container, root may be the only user there is. */
function canBe(uid: number): boolean {
  const file = "/proc/self/uid_map";
  const ranges = existsSync(file) ? readFileSync(file, "utf8").trim().split("\n") : [];
  return ranges.some((range) => {
    const [first = 0, , count = 0] = range.trim().split(/\s+/).map(Number);
    return uid >= first && uid < first + count;
  });
}
