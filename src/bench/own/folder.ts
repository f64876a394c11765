import { existsSync, lstatSync, readdirSync, readFileSync, readlinkSync, statSync } from "node:fs";
import { basename, join, posix, resolve } from "node:path";
import { z } from "zod";
import { UsageError } from "../../config/errors.js";
import { readText } from "../../config/files.js";
import { fingerprint, sha256 } from "../../config/hash.js";
import { isRecord } from "../../config/objects.js";
import { readLayer, validate } from "../../config/yaml.js";
import type { WorkspaceFile } from "../../sandbox/types.js";
import type { CodingBenchmark, Files } from "../coding.js";
import { seededPartition } from "../partition.js";
import { withFamilies } from "./families.js";
import { type FolderTask, startFolders } from "./stage.js";

const MAX_MIB = 512;
const MAX_TASK_MIB = 64;

const text = z.string().trim().min(1, "expected some text");
const list = z.union([text.transform((one) => [one]), z.array(text)], "expected a path or a list of paths");
const inside = (path: string): boolean => !/^(\/|\.\.?(\/|$))/.test(path);

export const taskSchema = z.strictObject({
  instruction: text,
  family: z.coerce.string().optional(),
  answer: list
    .transform((paths) => paths.map((path) => posix.normalize(path).replace(/\/$/, "")))
    .refine((paths) => paths.length > 0 && paths.every(inside), "expected files or folders within the workspace"),
  test: text,
  check: text.optional(),
  expect: text.optional(),
  mounts: list.optional(),
  setup: text.optional(),
  cpu_seconds: z.number().positive().max(3600).default(60),
  memory_mib: z.int().positive().default(4096),
});

/** A folder with one folder for each task, in any language. benchmark.yaml holds what the tasks share. */
export function loadTaskFolders(root: string): CodingBenchmark {
  const names = readdirSync(root).filter((name) => isTask(join(root, name)));
  if (names.length === 0) throw new UsageError(`${root} has no tasks: each is a folder with a task.yaml`);
  const budget = { bytes: MAX_MIB * 2 ** 20 };
  const tasks = withFamilies(
    names.map((name) => readTask(root, name, budget)),
    root,
  );
  return {
    name: basename(resolve(root)),
    dataSha256: fingerprint(tasks.map(({ id, family, content }) => [id, family, content])),
    protocol: { partition: "seeded" },
    partition: seededPartition(tasks),
    references: new Map(tasks.map(({ id, reference }) => [id, reference])),
    start: (options) => startFolders(tasks, options),
  };
}

function isTask(folder: string): boolean {
  return ["task.yaml", "instruction.md"].some((name) => existsSync(join(folder, name)));
}

function readTask(root: string, id: string, budget: { bytes: number }) {
  const folder = join(root, id);
  const sources = [[root, "benchmark.yaml"] as const, [folder, "task.yaml"] as const]
    .filter((path) => existsSync(join(...path)))
    .map(([from, name]) => ({ from: resolve(from), layer: readLayer(join(from, name)) }));
  const prose = join(folder, "instruction.md");
  const data = existsSync(prose) ? { instruction: readText(prose).replace(/\r\n?/g, "\n") } : {};
  const place = join(folder, "task.yaml");
  const settings = validate(taskSchema, [
    ...sources.map(({ layer }) => layer),
    { name: place, data, locate: () => null },
  ]);
  // Each file's mounts and setup are relative to that file, and both files' apply.
  const needs = sources.map(({ from, layer }) => {
    const { mounts = [], setup } = isRecord(layer.data) ? layer.data : {};
    const own = validate(taskSchema.pick({ mounts: true, setup: true }), [{ ...layer, data: { mounts, setup } }]);
    return { from, place: layer.name, mounts: own.mounts ?? [], setup: own.setup };
  });
  const [files, hidden, reference] = ["files", "hidden", "reference"].map((name) =>
    readTree(join(folder, name), budget),
  );
  const task = { ...settings, id, folder, needs, files: files ?? [], hidden: hidden ?? [] } satisfies FolderTask;
  const content = [
    settings,
    needs.map(({ mounts, setup }) => [mounts, setup]),
    hashesOf(task.files),
    hashesOf(task.hidden),
  ];
  return { ...task, place, text: settings.instruction, reference: textsOf(reference ?? []), content };
}

function readTree(top: string, budget: { bytes: number }): WorkspaceFile[] {
  const files: WorkspaceFile[] = [];
  const floor = Math.max(0, budget.bytes - MAX_TASK_MIB * 2 ** 20);
  const visit = (path: string): void => {
    const stats = (path === "" ? statSync : lstatSync)(join(top, path));
    budget.bytes -= stats.size;
    if (budget.bytes < floor) {
      const limits = `${MAX_TASK_MIB} MiB a folder, ${MAX_MIB} MiB in all`;
      throw new UsageError(`${top} is past the limit (${limits}): list large folders under "mounts"`);
    }
    if (stats.isDirectory()) for (const name of readdirSync(join(top, path)).sort()) visit(join(path, name));
    if (stats.isSymbolicLink()) files.push({ path, link: readlinkSync(join(top, path)) });
    if (stats.isFile())
      files.push({ path, content: readFileSync(join(top, path)), executable: !!(stats.mode & 0o100) });
  };
  if (existsSync(top)) visit("");
  return files;
}

function hashesOf(files: readonly WorkspaceFile[]): object[] {
  return files.map((file) => ("link" in file ? file : { ...file, content: sha256(file.content) }));
}

function textsOf(files: readonly WorkspaceFile[]): Files | null {
  const texts = files.flatMap((file) => ("link" in file ? [] : [[file.path, file.content.toString()]]));
  return texts.length > 0 ? Object.fromEntries(texts) : null;
}
