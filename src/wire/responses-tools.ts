import { z } from "zod";
import { actionOf } from "../actor/dialects/calls.js";
import type { Tool, ToolCall } from "../actor/types.js";

const declared = z.object({
  type: z.string(),
  name: z.string().optional(),
  description: z.string().nullish(),
  parameters: z.looseObject({}).nullish(),
  strict: z.boolean().nullish(),
  format: z.object({ definition: z.string().optional() }).nullish(),
});

export const toolSchema = declared.extend({ tools: z.array(declared).optional() });

/** Opens the description of a custom tool's one argument, which holds its grammar. */
export const FREE_TEXT = "The tool's whole input, as plain text";

/** A tool of the Responses API, and the function that stands for it. */
export interface Translated {
  readonly tool: Tool;
  readonly name: string;
  readonly namespace: string | undefined;
  readonly custom: boolean;
}

/** Hosted tools, such as `web_search`, are left out: a chat endpoint has none. */
export function translateTools(tools: readonly z.infer<typeof toolSchema>[], namespace?: string): Translated[] {
  return tools.flatMap(({ type, name, description, parameters, strict, format, tools: members = [] }) => {
    if (type === "namespace") return translateTools(members, name);
    if (name === undefined || (type !== "function" && type !== "custom")) return [];
    const custom = type === "custom";
    const flat = {
      name: flatName({ name, namespace }),
      description: description ?? undefined,
      parameters: custom ? freeText(format?.definition) : (parameters ?? undefined),
      ...(strict && { strict }),
    };
    return [{ tool: { type: "function", function: flat }, name, namespace, custom }];
  });
}

export function flatName({ name, namespace }: { name: string; namespace?: string | null }): string {
  return namespace ? `${namespace}__${name}` : name;
}

/** A chat endpoint's call, as the item that the client declared a tool for. */
export function itemOf(call: ToolCall, tools: readonly Translated[]) {
  const found = tools.find(({ tool }) => tool.function.name === call.function.name);
  const named = { call_id: call.id, name: found?.name ?? call.function.name, namespace: found?.namespace };
  if (!found?.custom) return { type: "function_call", ...named, arguments: call.function.arguments } as const;
  const { input } = actionOf(call).args;
  const text = typeof input === "string" ? input : call.function.arguments;
  return { type: "custom_tool_call", ...named, input: text } as const;
}

function freeText(grammar: string | undefined): NonNullable<Tool["function"]["parameters"]> {
  const description = grammar ? `${FREE_TEXT}, in this grammar:\n${grammar}` : FREE_TEXT;
  return { type: "object", properties: { input: { type: "string", description } }, required: ["input"] };
}
