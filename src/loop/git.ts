import { execa } from "execa";
import { UsageError } from "../config/errors.js";

/** Updating a ref would run the user's hooks, which may call on the project's files. */
const INERT = ["-c", "core.hooksPath=/dev/null", "-c", "core.fsmonitor=false"];

/** Runs git in `dir`. It is only ever asked about objects and refs, and never pointed at a file that a model wrote. */
export async function git(dir: string, args: readonly string[], input: Uint8Array | string = ""): Promise<Buffer> {
  // Started from a hook or an alias, hmm would inherit variables that name another repository or index.
  const env = Object.entries(process.env).filter(([name]) => !/^GIT_(?!CONFIG_|EXEC_PATH)/.test(name));
  const { failed, stdout, stderr, code } = await execa("git", ["-C", dir, ...INERT, ...args], {
    input,
    env: { ...Object.fromEntries(env), LC_ALL: "C" },
    extendEnv: false,
    encoding: "buffer",
    stripFinalNewline: false,
    reject: false,
    // A first Ctrl-C lets the turn finish, and its commit with it.
    detached: true,
  });
  if (code === "ENOENT") throw new UsageError("git is not installed: run `sudo apt-get install git`");
  if (failed) throw new UsageError(`git ${args[0]} failed in ${dir}: ${Buffer.from(stderr).toString().split("\n")[0]}`);
  return Buffer.from(stdout);
}

export async function gitText(dir: string, args: readonly string[], input?: Uint8Array): Promise<string> {
  return (await git(dir, args, input)).toString().replace(/\n$/, "");
}
