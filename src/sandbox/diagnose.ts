import { readlinkSync } from "node:fs";
import type { Finding } from "../config/finding.js";
import { openSandbox } from "./sandbox.js";
import { findPython, Unavailable } from "./system.js";
import type { SandboxMode } from "./types.js";

const NAMESPACES = ["net", "mnt", "pid", "user"].map((name) => `/proc/self/ns/${name}`);

export async function diagnoseSandbox(mode: SandboxMode): Promise<Finding[]> {
  const sandbox = await attempt("sandbox", () => isolation(mode));
  // Where bubblewrap fails, Python is tried without it, so that neither is blamed for the other.
  const where = sandbox.status === "ok" ? mode : "none";
  const python = await attempt("python", async () => {
    const version = await outputOf(where, ["python", "--version"]);
    return { status: "ok", detail: `${version} at ${findPython().path}` };
  });
  if (python.status === "fail") return [python];
  const numpy = await attempt("numpy", async () => {
    await outputOf(where, ["true"], ["numpy"]);
    return { status: "ok", detail: "installed, for humaneval-plus and mbpp-plus" };
  });
  const optional: Finding = { ...numpy, status: "warn", detail: `${numpy.detail}; only the Plus benchmarks need it` };
  return [python, sandbox, numpy.status === "ok" ? numpy : optional];
}

async function isolation(mode: SandboxMode): Promise<Omit<Finding, "name">> {
  if (mode === "none") {
    const detail = "no isolation: what a model writes can reach this machine's files and network";
    return { status: "warn", detail, fix: "leave out --sandbox none, unless hmm runs in a container of its own" };
  }
  const inside = (await outputOf(mode, ["readlink", ...NAMESPACES])).split("\n");
  if (NAMESPACES.every((path, index) => inside[index]?.includes(":[") && inside[index] !== readlinkSync(path))) {
    return { status: "ok", detail: "bubblewrap gives model code its own network, files, processes and user" };
  }
  return { status: "fail", detail: "bwrap runs, but does not isolate", fix: "install the bubblewrap package" };
}

async function outputOf(mode: SandboxMode, command: string[], preload: string[] = []): Promise<string> {
  const sandbox = await openSandbox({ mode, preload });
  const { output } = await sandbox.exec(command).finally(sandbox.close);
  return output.trim();
}

async function attempt(name: string, probe: () => Promise<Omit<Finding, "name">>): Promise<Finding> {
  try {
    return { name, ...(await probe()) };
  } catch (error) {
    if (error instanceof Unavailable) return { name, status: "fail", detail: error.detail, fix: error.fix };
    throw error;
  }
}
