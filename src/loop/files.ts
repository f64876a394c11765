import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { WorkspaceFile } from "../sandbox/types.js";

export type RegularFile = Extract<WorkspaceFile, { content: unknown }>;

/** A project is copied into a sandbox for every turn and every check. */
export const MOST_BYTES = 32 * 2 ** 20;

export function regular(files: readonly WorkspaceFile[]): RegularFile[] {
  return files.filter((file) => "content" in file);
}

/** Those of `files` that `others` lacks, or has in another form. */
export function differing(files: readonly RegularFile[], others: readonly RegularFile[]): RegularFile[] {
  const byPath = new Map(others.map((file) => [file.path, file]));
  return files.filter(({ path, content, executable }) => {
    const other = byPath.get(path);
    return !other || !other.executable !== !executable || !Buffer.from(content).equals(Buffer.from(other.content));
  });
}

export function isWithin(path: string, folder: string): boolean {
  return `${path}/`.startsWith(`${folder}/`);
}

/** The path stays inside the project, and no file system takes a part of it for `.git`. */
export function isPlainPath(path: string): boolean {
  const parts = path.replace(/\p{Cf}/gu, "").split(/[/\\]/);
  return !parts.some((part) => /^(\.{0,2}|(\.git|git~1)[. ]*(:.*)?)$/is.test(part));
}

/**
 * Whether the file would make git act, wherever the commit is checked out later: a list of submodules, or the HEAD
 * of a repository without a `.git`, whose settings can name a command.
 */
export function steersGit({ path, content }: RegularFile): boolean {
  if (/(^|\/)\.gitmodules$/i.test(path)) return true;
  return /(^|\/)HEAD$/i.test(path) && /^(ref:|[0-9a-f]{40})/i.test(content.toString());
}

/** Fills a new folder. Links come last, so that nothing is written through one. */
export function writeOut(folder: string, files: readonly WorkspaceFile[]): void {
  mkdirSync(folder, { recursive: true });
  for (const file of files) {
    const path = join(folder, file.path);
    mkdirSync(dirname(path), { recursive: true });
    if ("content" in file) writeFileSync(path, file.content, { mode: file.executable ? 0o755 : 0o644 });
  }
  for (const file of files) if ("link" in file) symlinkSync(file.link, join(folder, file.path));
}
