import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { delimiter, dirname, join, resolve } from "node:path";
import { UsageError } from "../config/errors.js";
import { readJson } from "../config/files.js";
import { isRecord } from "../config/objects.js";
import { cached, packaged } from "../config/paths.js";
import type { HostFile } from "./file.js";

/** A host as it is installed on this machine. */
export interface Program {
  readonly file: string;
  readonly version: string | null;
  /** What it needs to see inside the sandbox, and the folders to put first on its PATH. */
  readonly mounts: readonly string[];
  readonly path: readonly string[];
}

/** Looks on PATH, and then where scripts/install-hosts puts hosts. */
export function findProgram(host: HostFile): Program {
  const file = host.program === undefined ? null : locate(host, host.program);
  const node = host.node === undefined ? null : findNode(host.name, host.node);
  const own = host.mounts.map((mount) => resolve(host.here, mount));
  const missing = own.find((mount) => !existsSync(mount));
  if (missing) throw new UsageError(`the host ${host.name} mounts ${missing}, which does not exist`);
  const mounts = [...(file ? [rootOf(file)] : []), ...(node ? [node, ...librariesOf(node)] : []), ...own];
  const secrets = [packaged("datasets"), cached(), resolve(process.env.HMM_DATA_DIR || "."), process.cwd()];
  const revealing = mounts.find((mount) => secrets.some((secret) => join(secret, "/").startsWith(join(mount, "/"))));
  if (revealing) {
    throw new UsageError(
      `${host.name} would see all of ${revealing}, where hidden tests or runs may lie: keep its files apart`,
    );
  }
  return { file: file ?? "", version: file && versionOf(file), mounts, path: node ? [dirname(node)] : [] };
}

function locate({ name, here, install }: HostFile, program: string): string {
  const [file] = program.includes("/")
    ? programs([resolve(here, program)])
    : onPath(program, cached("hosts", name, "node_modules", ".bin"));
  if (file) return file;
  const fix = install ? `run \`${install.trim().replace(/\s+/g, " ")}\`` : "install it";
  throw new UsageError(`the host ${name} needs ${program}, which was not found: ${fix}`);
}

function findNode(name: string, major: number): string {
  const versionOfNode = (node: string): number => Number(/\d+/.exec(execFileSync(node, ["--version"]).toString()));
  const node = onPath("node", cached("hosts", "node", "bin")).find((candidate) => versionOfNode(candidate) >= major);
  if (node) return node;
  throw new UsageError(`the host ${name} needs Node ${major} or later on PATH: see https://nodejs.org/en/download`);
}

function onPath(program: string, lastly: string): string[] {
  return programs([...(process.env.PATH ?? "").split(delimiter), lastly].map((folder) => resolve(folder, program)));
}

function programs(candidates: readonly string[]): string[] {
  return candidates.filter((path) => existsSync(path) && statSync(path).isFile()).map((path) => realpathSync(path));
}

/** A global npm package holds its dependencies, and a local one has them beside it. Any other program is one file. */
function rootOf(file: string): string {
  return /^.*?\/(?:lib\/node_modules\/(?:@[^/]+\/)?[^/]+|node_modules)(?=\/)/.exec(file)?.[0] ?? file;
}

function versionOf(file: string): string | null {
  const folder = /^.*\/node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file)?.[0];
  const manifest = folder ? readJson(join(folder, "package.json")) : null;
  return isRecord(manifest) && typeof manifest.version === "string" ? manifest.version : null;
}

/** conda-forge's Node is linked against libraries in its own prefix. */
function librariesOf(node: string): string[] {
  const folder = join(node, "..", "..", "lib");
  const shared = existsSync(folder) && readdirSync(folder).some((name) => name.startsWith("libnode.so"));
  return shared && !folder.startsWith("/usr/lib") ? [folder] : [];
}
