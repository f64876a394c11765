import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import { isMap, isNode, isScalar, LineCounter, parseDocument } from "yaml";
import type { z } from "zod";
import { messageOf, UsageError } from "./errors.js";
import { readText } from "./files.js";
import { brief, isRecord, merge } from "./objects.js";
import { packaged } from "./paths.js";

type Path = readonly PropertyKey[];

/** One source of settings, which can say where in it a key stands. */
export interface Layer {
  readonly name: string;
  readonly data: unknown;
  locate(path: Path): string | null;
}

export function loadYaml<T>(file: string, schema: z.ZodType<T>): T {
  return validate(schema, [readLayer(file)]);
}

/** For a value that comes from a program and has no lines. `name` says where it came from. */
export function check<T>(schema: z.ZodType<T>, data: unknown, name: string): T {
  return validate(schema, [{ name, data: data ?? null, locate: () => null }]);
}

/** Merges layers, later over earlier, and blames a fault on the file and line that it came from. */
export function validate<T>(schema: z.ZodType<T>, layers: readonly Layer[]): T {
  const data = layers.map((layer) => layer.data).reduce(merge, undefined);
  const result = schema.safeParse(data, { reportInput: true });
  if (result.success) return result.data;
  // A misspelt key also makes a required one missing; the misspelling is the cause.
  const issue = result.error.issues.find(({ code }) => code === "unrecognized_keys") ?? result.error.issues[0];
  if (!issue) throw result.error;
  const path = issue.code === "unrecognized_keys" ? [...issue.path, ...issue.keys.slice(0, 1)] : issue.path;
  throw new UsageError(`${placeOf(path, layers)}: ${explain(issue, path.map(String).join("."))}`);
}

export function readLayer(file: string): Layer {
  const lineCounter = new LineCounter();
  const document = parseDocument(readText(file), { lineCounter, prettyErrors: false });
  const at = (offset: number): string => `${file}:${lineCounter.linePos(offset).line}`;
  const [error] = document.errors;
  if (error) throw new UsageError(`${at(error.pos[0])}: ${error.message}`);
  const locate = (path: Path): string | null => {
    const parent = document.getIn(path.slice(0, -1), true);
    const node = isMap(parent)
      ? parent.items.find(({ key }) => isScalar(key) && String(key.value) === path.at(-1))?.key
      : document.getIn(path, true);
    return isNode(node) && node.range ? at(node.range[0]) : null;
  };
  try {
    return { name: file, data: document.toJS() ?? {}, locate };
  } catch (cause) {
    throw new UsageError(`${file}: ${messageOf(cause)}`);
  }
}

/** The layers of a shipped name or a user's file, base first, following `extends`. `kind` is a folder of configs/. */
export function readExtended(kind: string, reference: string, from = "."): Layer[] {
  return layersFrom(findConfig(kind, reference, from, ""), kind, []);
}

function layersFrom(file: string, kind: string, seen: readonly string[]): Layer[] {
  if (seen.includes(resolve(file))) throw new UsageError(`${file}: "extends" leads back to this file`);
  const layer = readLayer(file);
  if (!isRecord(layer.data) || !("extends" in layer.data)) return [layer];
  const { extends: base, ...data } = layer.data;
  const parent = findConfig(kind, String(base), dirname(file), `${layer.locate(["extends"])}: `);
  return [...layersFrom(parent, kind, [...seen, resolve(file)]), { ...layer, data }];
}

export function shippedNames(kind: string): string[] {
  return readdirSync(packaged("configs", kind))
    .map((file) => basename(file, ".yaml"))
    .sort();
}

function findConfig(kind: string, reference: string, from: string, place: string): string {
  const names = shippedNames(kind);
  if (names.includes(reference)) return packaged("configs", kind, `${reference}.yaml`);
  const file = isAbsolute(reference) ? reference : join(from, reference);
  if (existsSync(file)) return file;
  throw new UsageError(`${place}"${reference}" is neither a file nor one of the ${kind}: ${names.join(", ")}`);
}

function placeOf(path: Path, layers: readonly Layer[]): string {
  const place = layers.map((layer) => layer.locate(path)).findLast((found) => found !== null);
  if (place) return place;
  return path.length > 1 ? placeOf(path.slice(0, -1), layers) : (layers.at(-1)?.name ?? "settings");
}

function explain(issue: z.core.$ZodIssue, key: string): string {
  if (issue.code === "unrecognized_keys") return `unknown key "${key}"`;
  if (issue.input === undefined && issue.code !== "custom") return `"${key}" is missing`;
  const expected = issue.message.replace(/^Invalid (input|option): /, "").replace(/, received \w+$/, "");
  return `${key ? `"${key}"` : "the content"} is ${brief(issue.input)}: ${expected}`;
}
