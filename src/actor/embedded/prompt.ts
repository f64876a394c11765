import { randomUUID } from "node:crypto";
import { Template } from "@huggingface/jinja";
import type { LlamaModel, Token } from "node-llama-cpp";
import { isRecord } from "../../config/objects.js";
import { parseJson } from "../reply.js";
import type { ChatRequest, Message } from "../types.js";

export interface Prompt {
  readonly tokens: Token[];
  /** The template has opened the model's thinking. */
  readonly thinking: boolean;
}

/** Renders requests with the model's own chat template. Only the template can write a control token. */
export function promptWriter(model: LlamaModel, source: string): (request: ChatRequest) => Prompt {
  const template = new Template(source);
  const controls = controlTokens(model);
  const names = [...controls.keys()].sort((a, b) => b.length - a.length).map((name) => name.replace(/\W/g, "\\$&"));
  const control = new RegExp(`(${names.join("|") || "(?!)"})`, "g");
  // A control token's name in a message is broken by this mark while the template runs, and mended as plain text.
  const mark = randomUUID();
  const defuse = (_: string, value: unknown): unknown =>
    typeof value === "string" ? value.replace(control, (name) => name[0] + mark + name.slice(1)) : value;
  const { bos, bosString, eosString, shouldPrependBosToken } = model.tokens;
  return ({ messages, tools, chat_template_kwargs: variables }) => {
    const text = template.render({
      ...(isRecord(variables) && variables),
      ...JSON.parse(JSON.stringify({ messages: messages.map(forTemplate), tools }, defuse)),
      bos_token: bosString ?? "",
      eos_token: eosString ?? "",
      add_generation_prompt: true,
    });
    const tokens = text
      .split(control)
      .flatMap((part) => controls.get(part) ?? model.tokenize(part.replaceAll(mark, "")));
    if (shouldPrependBosToken && bos !== null && tokens[0] !== bos) tokens.unshift(bos);
    return { tokens, thinking: text.trimEnd().endsWith("<think>") };
  };
}

function controlTokens(model: LlamaModel): Map<string, Token> {
  const tokens = [...model.iterateAllTokens()].filter((token) => model.getTokenAttributes(token).control);
  return new Map(tokens.map((token) => [model.detokenize([token], true), token] as const).filter(([name]) => name));
}

/** Templates take content as text and arguments as a map. */
function forTemplate(message: Message): object {
  if (message.role !== "assistant") return message;
  const tool_calls = message.tool_calls?.map((call) => {
    const args = parseJson(call.function.arguments);
    return { ...call, function: { ...call.function, arguments: isRecord(args) ? args : {} } };
  });
  return { ...message, content: message.content ?? "", tool_calls };
}
