import { createReadStream } from "node:fs";
import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import { messageOf, UsageError } from "../config/errors.js";
import { isRecord } from "../config/objects.js";

export interface JsonLine {
  /** `file:line`. */
  readonly place: string;
  readonly text: string;
  readonly data: Record<string, unknown>;
}

const MAX_LINE_MIB = 8;
const STRING = String.raw`"[^"\\]*(?:\\.[^"\\]*)*"`;
const decoder = new TextDecoder("utf-8", { fatal: true });

/** The objects of a JSON Lines file, one at a time. A name that ends in `.gz` is unpacked. */
export async function* readJsonLines(file: string): AsyncGenerator<JsonLine> {
  let number = 1;
  try {
    const source = createReadStream(file);
    for await (const line of linesOf(/\.gz$/i.test(file) ? pipeline(source, createGunzip(), () => {}) : source)) {
      const text = decoder.decode(line).trim();
      if (text !== "") yield { place: `${file}:${number}`, text, data: parseObject(text) };
      number++;
    }
  } catch (error) {
    const unreadable = error instanceof Error && "errno" in error;
    throw new UsageError(`${unreadable ? `cannot read ${file}` : `${file}:${number}`}: ${messageOf(error)}`);
  }
}

/** Sets members of an object's JSON text. The others stay as written, since parsing would round large integers. */
export function withMembers(text: string, members: Readonly<Record<string, unknown>>): string {
  const kept: string[] = [];
  let [depth, start] = [0, 1];
  for (const { 0: token, index } of text.matchAll(new RegExp(`${STRING}|[{}[\\],]`, "g"))) {
    if (token === "{" || token === "[") depth++;
    if (token === "}" || token === "]") depth--;
    if (depth > 0 && (token !== "," || depth > 1)) continue;
    const member = text.slice(start, index).trim();
    const key = new RegExp(`^${STRING}`).exec(member)?.[0];
    if (key && !Object.hasOwn(members, JSON.parse(key))) kept.push(member);
    start = index + 1;
  }
  const added = Object.entries(members).map(([key, value]) => `${JSON.stringify(key)}: ${JSON.stringify(value)}`);
  return `{${[...kept, ...added].join(", ")}}`;
}

function parseObject(text: string): Record<string, unknown> {
  // Python writes NaN and Infinity, which JSON lacks.
  const numbers = new RegExp(`(${STRING})|NaN|-?Infinity`, "g");
  const strict = /NaN|Infinity/.test(text) ? text.replace(numbers, (_, string) => string ?? "null") : text;
  let data: unknown;
  try {
    data = JSON.parse(strict);
  } catch (error) {
    throw new Error(`expected one JSON object on each line (${messageOf(error)})`);
  }
  if (!isRecord(data)) throw new Error("expected one JSON object on each line");
  return data;
}

/** Unlike readline, this refuses an endless line before it has filled the memory. */
async function* linesOf(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let parts: Buffer[] = [];
  for await (let chunk of chunks) {
    for (let end = chunk.indexOf("\n"); end >= 0; end = chunk.indexOf("\n")) {
      yield Buffer.concat([...parts, chunk.subarray(0, end)]);
      [parts, chunk] = [[], chunk.subarray(end + 1)];
    }
    parts.push(chunk);
    const size = parts.reduce((total, part) => total + part.length, 0);
    if (size > MAX_LINE_MIB * 2 ** 20) throw new Error(`the line is longer than the limit of ${MAX_LINE_MIB} MiB`);
  }
  yield Buffer.concat(parts);
}
