import { z } from "zod";
import type { ChatRequest } from "../actor/types.js";
import { parseRequest } from "./errors.js";
import { inputSchema, messagesOf } from "./responses-input.js";
import { type Translated, toolSchema, translateTools } from "./responses-tools.js";

const stateless = z.null({ error: "the proxy keeps no responses, so send the whole history as input" }).optional();

const requestSchema = z.object({
  previous_response_id: stateless,
  conversation: stateless,
  model: z.string().optional(),
  instructions: z.string().nullish(),
  input: inputSchema,
  tools: z.array(toolSchema).nullish(),
  tool_choice: z.union([z.string(), z.object({ name: z.string() })]).nullish(),
  parallel_tool_calls: z.boolean().nullish(),
  stream: z.boolean().nullish(),
  max_output_tokens: z.int().nullish(),
  temperature: z.number().nullish(),
  top_p: z.number().nullish(),
  reasoning: z.object({ effort: z.string().nullish() }).nullish(),
  text: z.object({ format: z.looseObject({ type: z.string() }).nullish() }).nullish(),
});

/** Translates a request of the Responses API into one of Chat Completions. */
export function readResponses(body: unknown): { request: ChatRequest; tools: Translated[] } {
  const given = parseRequest(requestSchema, body);
  const { model, stream, temperature, top_p, tool_choice: choice, parallel_tool_calls } = given;
  const tools = translateTools(given.tools ?? []);
  const { type = "text", ...json_schema } = given.text?.format ?? {};
  const optional = {
    model,
    stream,
    temperature,
    top_p,
    max_tokens: given.max_output_tokens,
    reasoning_effort: given.reasoning?.effort,
    response_format: type === "text" ? null : type === "json_schema" ? { type, json_schema } : { type },
    ...(tools.length > 0 && {
      tools: tools.map(({ tool }) => tool),
      tool_choice: choice && typeof choice === "object" ? { type: "function", function: choice } : choice,
      parallel_tool_calls,
    }),
  };
  const fields = Object.fromEntries(Object.entries(optional).filter(([, value]) => value != null));
  return { request: { ...fields, messages: messagesOf(given.input, given.instructions) }, tools };
}
