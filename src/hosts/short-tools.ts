import type { Tool } from "../actor/types.js";
import { isRecord } from "../config/objects.js";
import { FREE_TEXT } from "../wire/responses-tools.js";

/** Keywords whose value maps names to schemas, and those whose value is a schema or a list of them. */
const NAMED = ["properties", "patternProperties", "$defs", "definitions"];
const NESTED = ["parameters", "items", "prefixItems", "anyOf", "oneOf", "allOf", "additionalProperties"];
const DECORATION = ["$schema", "title", "examples"];

/** Cuts each description to its first sentence, and drops the `needless` arguments. Types and constraints stay. */
export function shortTool(tool: Tool, needless: readonly string[]): Tool {
  const short = shorten(tool.function) as Tool["function"];
  const { properties, required = [] } = short.parameters ?? {};
  if (!properties) return { ...tool, function: short };
  const kept = Object.entries(properties).filter(([name]) => required.includes(name) || !needless.includes(name));
  return { ...tool, function: { ...short, parameters: { ...short.parameters, properties: Object.fromEntries(kept) } } };
}

function shorten(schema: unknown): unknown {
  if (Array.isArray(schema)) return schema.map(shorten);
  if (!isRecord(schema)) return schema;
  const kept = Object.entries(schema).filter(([keyword]) => !DECORATION.includes(keyword));
  return Object.fromEntries(kept.map(([keyword, value]) => [keyword, shortValue(keyword, value)]));
}

function shortValue(keyword: string, value: unknown): unknown {
  // Without its grammar, a tool that takes free text could not be called.
  if (keyword === "description" && typeof value === "string") {
    return value.startsWith(FREE_TEXT) ? value : firstSentence(value);
  }
  if (NAMED.includes(keyword) && isRecord(value)) {
    return Object.fromEntries(Object.entries(value).map(([name, schema]) => [name, shorten(schema)]));
  }
  return NESTED.includes(keyword) ? shorten(value) : value;
}

function firstSentence(text: string): string {
  return text.trim().split(/(?<=[.!?])(?<!e\.g\.|i\.e\.|vs\.)\s|(?<=。)|\n\n/, 1)[0] ?? "";
}
