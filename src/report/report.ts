import { existsSync, mkdirSync, statSync, writeFileSync } from "node:fs";
import { dirname, extname, join } from "node:path";
import { messageOf, UsageError } from "../config/errors.js";
import { counted } from "../evidence/numbers.js";
import { areShards, mergeShards } from "../ledger/merge.js";
import { writeAtif } from "./atif/files.js";
import { distrust } from "./comparison.js";
import { renderCsv } from "./csv.js";
import type { Format } from "./formats.js";
import { renderHtml } from "./html/document.js";
import { renderMarkdown } from "./markdown.js";
import { readStudy, type Study } from "./study.js";

export interface ReportOptions {
  readonly format?: Format;
  readonly out?: string;
  readonly candidate?: string;
}

export interface Reported {
  /** The report itself or, if it went to a file, that file's path. */
  readonly output: string;
  readonly remarks: readonly string[];
  readonly faults: readonly string[];
}

const BY_EXTENSION: Readonly<Record<string, Format>> = { ".md": "md", ".csv": "csv" };

export async function report(
  given: readonly string[],
  { out, candidate, ...options }: ReportOptions,
): Promise<Reported> {
  const format = options.format ?? BY_EXTENSION[extname(out ?? "").toLowerCase()] ?? "html";
  const merged = areShards(given) ? await mergeShards(given) : null;
  const paths = merged ? [merged] : given;
  const attempts = format === "atif" || (format === "html" && paths.length === 1);
  const studies: Study[] = [];
  for (const path of paths) studies.push(await readStudy(path, { candidate, attempts }));
  const bare = studies.find(({ evidence }) => !evidence.run);
  if (bare && (format === "csv" || format === "atif")) {
    throw new UsageError(`${bare.path} holds only totals, and ${format} needs episodes: name a run directory`);
  }
  const home = paths.length === 1 && !bare ? (paths[0] ?? ".") : ".";
  const { output, remarks } =
    format === "atif" ? trajectories(studies, out ?? join(home, "atif")) : file(studies, format, out, home);
  return {
    output,
    remarks: [...(merged ? [`Merged the shards into ${merged}.`] : []), ...remarks],
    faults: studies.flatMap(faultsOf),
  };
}

function file(
  studies: readonly Study[],
  format: Format,
  out: string | undefined,
  home: string,
): Omit<Reported, "faults"> {
  const content =
    format === "html"
      ? renderHtml(studies)
      : format === "md"
        ? renderMarkdown(studies)
        : renderCsv(studies.map(({ evidence }) => evidence));
  if (out === undefined && typeof content === "string") return { output: content.trimEnd(), remarks: [] };
  const target = out ?? home;
  const path = isFolder(target) ? join(target, `report.${format}`) : target;
  write(path, content);
  return { output: path, remarks: [] };
}

function trajectories(studies: readonly Study[], folder: string): Omit<Reported, "faults"> {
  const count = writeAtif(studies, (path, data) => write(join(folder, path), data));
  const textless = studies.filter((study) => study.textless);
  const remarks = textless.map(({ path }) => `${path} has no transcripts, so its steps have counts but no text.`);
  return { output: folder, remarks: [`Wrote ${counted(count, "trajectory", "trajectories")}.`, ...remarks] };
}

function faultsOf({ path, aggregate, altered }: Study): string[] {
  const texts = `${counted(altered.size, "altered text")} left out: run \`hmm verify\`.`;
  return [...distrust(aggregate), ...(altered.size > 0 ? [texts] : [])].map((fault) => `${path}: ${fault}`);
}

function isFolder(path: string): boolean {
  return path.endsWith("/") || (existsSync(path) && statSync(path).isDirectory());
}

function write(path: string, data: string | Uint8Array): void {
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, data);
  } catch (error) {
    throw new UsageError(`cannot write ${path}: ${messageOf(error)}`);
  }
}
