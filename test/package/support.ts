import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { packaged } from "../../src/config/paths.js";

/** Settings that a surrounding `npm test` exports would otherwise lead npm back into the checkout. */
const OUTSIDE = { npm_config_local_prefix: undefined, npm_config_prefix: undefined };

export const npm = (cwd, ...args) =>
  execa("npm", [...args, "--prefer-offline", "--no-audit", "--no-fund"], { cwd, env: OUTSIDE });

/** A repository with the work tree's files and nothing built, so that packing it leaves the real dist/ alone. */
export async function cloneInto(dir) {
  const { stdout } = await execa("git", ["ls-files", "-coz", "--exclude-standard"], { cwd: packaged() });
  for (const file of stdout.split("\0").filter((file) => file && existsSync(packaged(file)))) {
    cpSync(packaged(file), join(dir, file));
  }
  dropGpuBuilds(join(dir, "package-lock.json"));
  const git = execa({ cwd: dir });
  await git`git init -q`;
  await git`git add .`;
  await git`git -c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false commit -qm copy`;
}

/** To build a git URL, npm unpacks all that the lock file lists. These 640 MB play no part in the build. */
function dropGpuBuilds(file) {
  const lock = JSON.parse(readFileSync(file, "utf8"));
  const kept = Object.entries(lock.packages).filter(([path]) => !/@node-llama-cpp\/.*-(cuda|vulkan)/.test(path));
  writeFileSync(file, JSON.stringify({ ...lock, packages: Object.fromEntries(kept) }));
}

/** A new project in which the package is installed as docs/api.md says. */
export async function projectWith(source, dir) {
  mkdirSync(dir);
  writeFileSync(join(dir, "package.json"), "{}");
  await npm(dir, "install", "--omit=optional", source);
  const env = { XDG_STATE_HOME: dir, XDG_CACHE_HOME: dir, OPENAI_BASE_URL: undefined, OPENAI_API_KEY: undefined };
  const run = (program, args, more = {}) => execa(program, args, { cwd: dir, reject: false, env: { ...env, ...more } });
  return { dir, run, hmm: (...args) => run(join(dir, "node_modules", ".bin", "hmm"), args) };
}
