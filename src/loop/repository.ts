import { statSync } from "node:fs";
import { messageOf, UsageError } from "../config/errors.js";
import type { WorkspaceFile } from "../sandbox/types.js";
import { differing, isPlainPath, isWithin, MOST_BYTES, type RegularFile, regular, steersGit } from "./files.js";
import { git, gitText } from "./git.js";

/** A folder of a git repository. `prefix` leads to it from the top, and is empty or ends in a slash. */
export interface Repository {
  readonly dir: string;
  readonly prefix: string;
}

export interface Tree {
  readonly commit: string | null;
  readonly files: readonly WorkspaceFile[];
  readonly submodules: readonly string[];
}

export const NO_TREE: Tree = { commit: null, files: [], submodules: [] };

/** The repository that holds a project, and the commit that is checked out there. */
export async function findRepository(dir: string): Promise<{ repository: Repository; head: string; gitDir: string }> {
  if (!statSync(dir, { throwIfNoEntry: false })?.isDirectory()) throw new UsageError(`--dir ${dir} is not a folder`);
  const fix = "the loop starts from a commit, so make one (git init, git add, git commit --allow-empty)";
  const asked = ["rev-parse", "--show-prefix", "--absolute-git-dir", "HEAD^{commit}"];
  const answer = await gitText(dir, asked).catch((error: unknown) => {
    const unborn = /not a git repository|HEAD\^/.test(messageOf(error));
    throw unborn ? new UsageError(`${dir} has no git commit: ${fix}`) : error;
  });
  const [prefix = "", gitDir = "", head = ""] = answer.split("\n");
  if (prefix && !(await gitText(dir, ["ls-tree", head])))
    throw new UsageError(`nothing in ${dir} is committed: ${fix}`);
  return { repository: { dir, prefix }, head, gitDir };
}

/** The bytes that are stored. No checkout takes place, so no filter or attribute applies. */
export async function readTree({ dir }: Repository, commit: string): Promise<Tree> {
  const entries = (await gitText(dir, ["ls-tree", "-rlz", commit])).split("\0").flatMap((line) => {
    const [, mode, id, size, path = ""] = /^(\d+) \w+ (\w+) +(\S+)\t(.*)$/s.exec(line) ?? [];
    return isPlainPath(path) ? [{ mode, id, size: Number(size), path }] : [];
  });
  const blobs = entries.filter(({ mode }) => mode !== "160000");
  if (blobs.reduce((total, { size }) => total + size, 0) > MOST_BYTES) {
    throw new UsageError(`${dir} holds more than ${MOST_BYTES / 2 ** 20} MiB: name a folder of it in --dir`);
  }
  const batch = await git(dir, ["cat-file", "--batch"], blobs.map(({ id }) => `${id}\n`).join(""));
  let end = -1;
  const files = blobs.map(({ mode, size, path }): WorkspaceFile => {
    end = batch.indexOf("\n", end + 1) + 1 + size;
    const content = batch.subarray(end - size, end);
    return mode === "120000" ? { path, link: content.toString() } : { path, content, executable: mode === "100755" };
  });
  return { commit, files, submodules: entries.flatMap(({ mode, path }) => (mode === "160000" ? [path] : [])) };
}

/** Stores a commit that has `files` as its regular files, and moves no ref. Links and submodules stay the parent's. */
export function writeCommit({ dir, prefix }: Repository, parent: Tree, files: readonly RegularFile[], message: string) {
  const before = regular(parent.files);
  const present = new Set(files.map(({ path }) => path));
  const gone = before.filter(({ path }) => !present.has(path));
  const changed = differing(files, before).filter(
    (file) => isPlainPath(file.path) && !steersGit(file) && !parent.submodules.some((top) => isWithin(file.path, top)),
  );
  const data = (content: string | Buffer) => [`data ${Buffer.byteLength(content)}\n`, content, "\n"];
  const stream = [
    "commit refs/hmm/unnamed\nmark :1\ncommitter hmm loop <hmm@localhost> now\n",
    ...data(`${message}\n`),
    parent.commit ? `from ${parent.commit}\n` : "",
    ...gone.map(({ path }) => `D ${quoted(prefix + path)}\n`),
    ...changed.flatMap(({ path, content, executable }) => [
      `M ${executable ? 755 : 644} inline ${quoted(prefix + path)}\n`,
      ...data(content),
    ]),
    // A branch that is reset to nothing is not written.
    "\nget-mark :1\nreset refs/hmm/unnamed\n\ndone\n",
  ];
  const input = Buffer.concat(stream.map((part) => Buffer.from(part)));
  return gitText(dir, ["fast-import", "--quiet", "--done", "--date-format=now"], input);
}

/** `name`, or the first of `name-2`, `name-3` and so on that no branch has. */
export async function freeBranch({ dir }: Repository, name: string): Promise<string> {
  const taken = (await gitText(dir, ["for-each-ref", "--format=%(refname:strip=2)", "refs/heads"])).split("\n");
  for (let number = 1; ; number++) {
    const branch = number === 1 ? name : `${name}-${number}`;
    if (!taken.some((other) => isWithin(other, branch))) return branch;
  }
}

/** Moves the loop's branch forward to `commit`, unless the user has made it their own. */
export async function publish(repository: Repository, branch: string, commit: string): Promise<void> {
  const { dir } = repository;
  const ref = `refs/heads/${branch}`;
  const found = await gitText(dir, ["for-each-ref", "--format=%(objectname)%00%(worktreepath)", ref]);
  const [tip = "", checkout] = found.split("\0");
  if (tip === commit) return;
  const fix = `rename it (git branch -m ${branch} NAME), and the same command resumes`;
  if (checkout) throw new UsageError(`the loop's branch ${branch} is checked out in ${checkout}: ${fix}`);
  if (tip && !(await descends(repository, commit, tip))) {
    throw new UsageError(`the branch ${branch} has commits that the loop did not make: ${fix}`);
  }
  await git(dir, ["update-ref", "--no-deref", ref, commit, tip]);
}

/** Whether `commit` is `ancestor`, or builds on it. */
export async function descends({ dir }: Repository, commit: string, ancestor: string): Promise<boolean> {
  return (await gitText(dir, ["rev-list", "-1", ancestor, `^${commit}`])) === "";
}

function quoted(path: string): string {
  return `"${path.replace(/["\\\n]/g, (char) => `\\${char.charCodeAt(0).toString(8).padStart(3, "0")}`)}"`;
}
