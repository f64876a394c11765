import { statSync } from "node:fs";
import { parse } from "csv-parse/sync";
import { messageOf, UsageError } from "../../config/errors.js";
import { readText } from "../../config/files.js";
import { isRecord } from "../../config/objects.js";
import { readLayer } from "../../config/yaml.js";
import { readJsonLines } from "../../score/jsonl.js";

export interface Row {
  /** `file:line`. */
  readonly place: string;
  /** By column name, in lower case with underscores. */
  readonly data: Readonly<Record<string, unknown>>;
}

const FORMATS = [
  { ending: /\.(jsonl|ndjson)$/i, maxMib: 128, read: jsonRows },
  { ending: /\.[ct]sv$/i, maxMib: 128, read: csvRows },
  { ending: /\.(ya?ml|json)$/i, maxMib: 16, read: yamlRows },
];

export async function readRows(file: string): Promise<Row[]> {
  const format = FORMATS.find(({ ending }) => ending.test(file));
  if (!format) throw new UsageError(`${file}: a task file ends in .jsonl, .yaml or .csv`);
  if (statSync(file).size > format.maxMib * 2 ** 20) {
    throw new UsageError(`${file} is larger than the limit of ${format.maxMib} MiB for a task file of its kind`);
  }
  return format.read(file);
}

async function jsonRows(file: string): Promise<Row[]> {
  const rows: Row[] = [];
  for await (const { place, data } of readJsonLines(file)) rows.push(rowOf(place, Object.entries(data)));
  return rows;
}

function yamlRows(file: string): Row[] {
  const { data, locate } = readLayer(file);
  const path = isRecord(data) && "tasks" in data ? ["tasks"] : [];
  const list = isRecord(data) ? data.tasks : data;
  if (!Array.isArray(list)) throw new UsageError(`${file}:1: expected a list of tasks, each starting with "- id:"`);
  return list.map((task, index) => {
    const place = locate([...path, index]) ?? file;
    if (!isRecord(task)) throw new UsageError(`${place}: expected a task, with id, prompt and hidden_tests`);
    return rowOf(place, Object.entries(task));
  });
}

function csvRows(file: string): Row[] {
  const text = readText(file).replace(/\r\n?/g, "\n");
  // Code is full of commas and semicolons, so only the header can tell the delimiter. Above it may stand a title.
  const header = /^(?:[^\n]*?([,;\t]))??[ "]*prompt[ "]*(?:([,;\t])|$)/im.exec(text);
  const delimiter = header?.[1] ?? header?.[2];
  if (!header || !delimiter) throw new UsageError(`${file}:1: expected a header such as id,prompt,hidden_tests`);
  let line = text.slice(0, header.index).split("\n").length;
  const records: { place: string; cells: string[] }[] = [];
  const keep = (cells: string[], { lines }: { lines: number }): null => {
    if (cells.some((cell) => cell.trim() !== "")) records.push({ place: `${file}:${line}`, cells });
    line = lines + 1;
    return null;
  };
  try {
    const body = "\n".repeat(line - 1) + text.slice(header.index);
    parse(body, { delimiter, relax_column_count: true, relax_quotes: true, ltrim: true, on_record: keep });
  } catch (error) {
    throw new UsageError(`${file}:${line}: ${messageOf(error)}`);
  }
  const names = records.shift()?.cells ?? [];
  return records.map(({ place, cells }) => {
    if (cells.some((cell, index) => cell.trim() !== "" && index >= names.length)) {
      throw new UsageError(
        `${place}: more cells than the header has; put quotes around a cell that holds "${delimiter}"`,
      );
    }
    return rowOf(
      place,
      names.flatMap((name, index) => (name.trim() === "" ? [] : [[name, cells[index]] as const])),
    );
  });
}

function rowOf(place: string, entries: readonly (readonly [string, unknown])[]): Row {
  const data = new Map<string, unknown>();
  for (const [written, value] of entries) {
    const name = written
      .trim()
      .replace(/(?<=[a-z])(?=[A-Z])|[\s-]+/g, "_")
      .toLowerCase()
      .replace(/^task_id$/, "id");
    if (data.has(name)) throw new UsageError(`${place}: "${name}" is given twice`);
    data.set(name, value === null || (typeof value === "string" && value.trim() === "") ? undefined : value);
  }
  return { place, data: Object.fromEntries(data) };
}
