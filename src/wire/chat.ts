import { z } from "zod";
import type { ChatRequest } from "../actor/types.js";
import { isRecord } from "../config/objects.js";
import type { Usage } from "../ledger/events.js";
import { parseRequest } from "./errors.js";
import type { Outlet } from "./outlet.js";
import type { Finished, ReplyWriter, TextField } from "./types.js";
import { newId, writeRest } from "./writer.js";

/** No more than the ledger needs. The rest is the endpoint's to judge. */
const envelope = z.object({
  model: z.string().optional(),
  messages: z.array(z.object({ role: z.string() })).min(1),
  stream: z.boolean().nullish(),
});

const part = z.object({ type: z.string(), text: z.string().optional() });
const content = z.union([z.string(), z.array(part.refine(({ type, text }) => type !== "text" || text !== undefined))]);
const call = z.object({ id: z.string(), function: z.object({ name: z.string(), arguments: z.string() }) });
const parameters = z.object({ properties: z.object({}).optional(), required: z.array(z.string()).optional() });
const tool = z.object({ name: z.string(), description: z.string().optional(), parameters: parameters.optional() });

const step = z.object({
  messages: z.array(
    z.discriminatedUnion("role", [
      z.object({ role: z.enum(["system", "developer", "user"]), content }),
      z.object({ role: z.literal("tool"), tool_call_id: z.string(), content }),
      z.object({ role: z.literal("assistant"), content: content.nullish(), tool_calls: z.array(call).nullish() }),
    ]),
  ),
  tools: z.array(z.object({ function: tool })).min(1),
  n: z.literal(1).nullish(),
});

export function readChat(body: unknown): ChatRequest {
  parseRequest(envelope, body);
  return body as ChatRequest;
}

/** Whether an arm can read the request as a step of an agent. Any other is a side call: a title, a compaction. */
export function isStep(request: ChatRequest): boolean {
  return request.tools !== undefined && request.tool_choice !== "none" && step.safeParse(request).success;
}

export function asksForUsage({ stream_options: options }: ChatRequest): boolean {
  return isRecord(options) && options.include_usage === true;
}

export function chatWriter(request: ChatRequest, outlet: Outlet): ReplyWriter {
  const head = { id: newId("chatcmpl-"), created: Math.floor(Date.now() / 1000), model: request.model };
  const written: Partial<Record<TextField, string>> = {};
  const chunk = (fields: object): void =>
    outlet.event(JSON.stringify({ ...head, object: "chat.completion.chunk", ...fields }));
  const delta = (fields: object, finish_reason: string | null = null): void => {
    const role = outlet.streaming ? {} : { role: "assistant" };
    chunk({ choices: [{ index: 0, delta: { ...role, ...fields }, finish_reason }] });
  };
  const writer: ReplyWriter = {
    text(field, piece) {
      written[field] = (written[field] ?? "") + piece;
      delta({ [field]: piece });
    },
    pulse: () => void (request.stream && delta({})),
    finish(reply) {
      const [{ message }, usage, finish_reason] = [reply, usageOf(reply.usage), reasonOf(reply)];
      if (!request.stream) {
        const choices = [{ index: 0, message, logprobs: null, finish_reason }];
        return outlet.send(200, JSON.stringify({ ...head, object: "chat.completion", choices, usage }));
      }
      writeRest(writer, reply, written);
      if (message.tool_calls) delta({ tool_calls: message.tool_calls.map((call, index) => ({ index, ...call })) });
      delta({}, finish_reason);
      if (asksForUsage(request)) chunk({ choices: [], usage });
      outlet.event("[DONE]");
      outlet.end();
    },
    fail(error) {
      if (!outlet.streaming) return outlet.refuse(error);
      outlet.event(JSON.stringify({ error }));
      outlet.end();
    },
  };
  return writer;
}

function reasonOf({ message, cutOff }: Finished): string {
  return cutOff ? "length" : message.tool_calls?.length ? "tool_calls" : "stop";
}

function usageOf({ input, output, cached, reasoning }: Usage): object {
  return {
    prompt_tokens: input,
    completion_tokens: output,
    total_tokens: input + output,
    ...(cached !== null && { prompt_tokens_details: { cached_tokens: cached } }),
    ...(reasoning !== null && { completion_tokens_details: { reasoning_tokens: reasoning } }),
  };
}
