import { basename, dirname, extname, resolve } from "node:path";
import { z } from "zod";
import { messageOf } from "../config/errors.js";
import { isRecord } from "../config/objects.js";
import { template } from "../config/template.js";
import { readExtended, validate } from "../config/yaml.js";

const pattern = z.string().transform((source, context) => {
  try {
    return new RegExp(source, "s");
  } catch (error) {
    context.issues.push({ code: "custom", message: messageOf(error), input: source });
    return z.NEVER;
  }
});

const setting = template("url", "key", "here");
const inHome = z
  .string()
  .refine((path) => !/^[/~]|(^|\/)\.\.(\/|$)/.test(path), "expected a path inside the home folder");

const rule = z
  .strictObject({
    /** Without this, the rule holds for every tool. */
    tools: z.array(z.string()).optional(),
    match: pattern.prefault(""),
    exit: z.int().nullable().optional(),
  })
  .refine(({ match, exit }) => exit !== undefined || match.source.includes("(?<exit>"), {
    error: 'expected "exit", or a group (?<exit>...) in "match"',
  });

/** A host's YAML file. docs/hosts.md explains each key. */
export const hostSchema = z.strictObject({
  program: z.string().optional(),
  install: z.string().optional(),
  node: z.int().positive().optional(),
  mounts: z.array(z.string()).default([]),
  command: z.array(template("program", "task", "url", "key", "here")).default([]),
  env: z.record(z.string(), setting).default({}),
  files: z.record(inHome, setting).default({}),
  recognize: pattern.optional(),
  notes: pattern.optional(),
  tools: z.strictObject({
    shell: z.strictObject({
      name: z.string(),
      command: z.string(),
      directory: z.string().optional(),
      also: z.record(z.string(), z.json()).default({}),
    }),
    write: z.strictObject({ name: z.string(), path: z.string() }).optional(),
    rare: z.array(z.string()).default([]),
    approval_arguments: z.array(z.string()).default([]),
  }),
  receipts: z.strictObject({ rules: z.array(rule), wrapping: pattern.optional(), cut: pattern.optional() }),
});

export interface HostFile extends z.infer<typeof hostSchema> {
  readonly name: string;
  /** The folder of the file that gives the command or the mounts. */
  readonly here: string;
  /** The content of the file and of those that it extends. */
  readonly source: readonly unknown[];
}

/** Reads a shipped host by its name, or a user's by its path. */
export function readHost(reference: string): HostFile {
  const layers = readExtended("hosts", reference);
  const placed = layers.findLast(({ data }) => isRecord(data) && (data.command ?? data.mounts ?? data.program));
  return {
    ...validate(hostSchema, layers),
    name: basename(reference, extname(reference)),
    here: resolve(dirname(placed?.name ?? reference)),
    source: layers.map(({ data }) => data),
  };
}
