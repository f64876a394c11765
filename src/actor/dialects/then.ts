import { z } from "zod";
import type { Draft } from "../../graph/build.js";
import { DONE, type Guard } from "../../graph/types.js";
import { parseJson } from "../reply.js";
import type { Tool } from "../types.js";

/** The argument in which a tool call carries a graph. */
export const THEN = "then";

/** Adds the optional `then` to a tool. The schema has no `$ref` or `anyOf`, which some chat templates cannot render. */
export function withThen(tool: Tool, names: readonly string[], description: string): Tool {
  const text = { type: "string" };
  const condition = { exit: { type: "integer" }, contains: text, equals: text, not: { type: "boolean" } };
  const properties = {
    tool: { type: "string", enum: [...names, DONE] },
    args: { type: "object" },
    if: { type: "object", properties: condition },
    after: { type: "integer" },
  };
  return carrying(tool, { type: "array", description, items: { type: "object", properties, required: ["tool"] } });
}

/** The tool with `list` as the schema of its `then`. */
export function carrying(tool: Tool, list: object): Tool {
  if (ownsThen(tool)) return tool;
  // OpenAI refuses an optional property under `strict`.
  const { strict: _, ...declared } = tool.function;
  const { parameters = { type: "object" } } = declared;
  const extended = { ...parameters, properties: { ...parameters.properties, [THEN]: list } };
  return { ...tool, function: { ...declared, parameters: extended } };
}

/** The host's tool has an argument of that name, which is no graph. */
export function ownsThen(tool: Tool): boolean {
  return THEN in (tool.function.parameters?.properties ?? {});
}

/** Null where the value is not a list of nodes. */
export function readThen(value: unknown): Draft[] | null {
  const result = thenSchema.safeParse(value === "" ? null : value);
  if (!result.success) return null;
  return (result.data ?? []).map(({ tool, args, if: guard, after }) => ({
    tool,
    args: args ?? {},
    guard: guard ?? undefined,
    after: after ?? undefined,
  }));
}

/** Qwen's tool parsers hand nested values over as JSON text. */
function orJson<T>(schema: z.ZodType<T>): z.ZodType<T> {
  return z.preprocess((value) => (typeof value === "string" ? (parseJson(value) ?? value) : value), schema);
}

const guardSchema = z
  .strictObject({
    exit: orJson(z.int().nullish()).optional(),
    contains: z.string().nullish(),
    equals: z.string().nullish(),
    not: orJson(z.boolean().nullish()).optional(),
  })
  .transform(({ exit, contains, equals, not: negated }): Guard[] => {
    const not = negated ?? false;
    const guards: Guard[] = [];
    if (contains != null) guards.push({ kind: "contains", text: contains, not });
    if (equals != null) guards.push({ kind: "equals", text: equals, not });
    if (exit != null || guards.length === 0) guards.push({ kind: "exit", code: exit ?? 0, not });
    return guards;
  })
  // To honour only one of two conditions would run a node that the actor did not admit.
  .refine((guards) => guards.length === 1)
  .transform(([guard]) => guard);

// Strict for the same reason: an unknown key may be a condition under another name.
const thenSchema = orJson(
  z
    .array(
      z.strictObject({
        tool: z.string(),
        args: orJson(z.record(z.string(), z.unknown()).nullish()).optional(),
        if: orJson(guardSchema.nullish()).optional(),
        after: orJson(z.int().nullish()).optional(),
      }),
    )
    .nullish(),
);
