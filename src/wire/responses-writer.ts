import type { ChatRequest } from "../actor/types.js";
import type { Usage } from "../ledger/events.js";
import type { ApiError } from "./errors.js";
import type { Outlet } from "./outlet.js";
import { itemOf, type Translated } from "./responses-tools.js";
import type { Finished, ReplyWriter, TextField } from "./types.js";
import { newId, writeRest } from "./writer.js";

/** How the Responses API names the events of a message and of a piece of thinking. */
const MESSAGE = {
  events: { part: "response.content_part", text: "response.output_text" },
  fields: { content_index: 0, logprobs: [] },
  part: (text: string) => ({ type: "output_text", text, annotations: [] }),
  item: (content: object[]) => ({ type: "message", role: "assistant", content }),
};
const THINKING = {
  events: { part: "response.reasoning_summary_part", text: "response.reasoning_summary_text" },
  fields: { summary_index: 0 },
  part: (text: string) => ({ type: "summary_text", text }),
  // Clients send `encrypted_content` back as it is, so it carries the server's name for thinking to the next request.
  item: (summary: object[], field: TextField) => ({ type: "reasoning", summary, encrypted_content: field }),
};

export class ResponsesWriter implements ReplyWriter {
  readonly #head: object;
  readonly #output: object[] = [];
  readonly #written: Partial<Record<TextField, string>> = {};
  #open: { id: string; field: TextField; text: string } | null = null;
  #sequence = 0;

  constructor(
    private readonly request: ChatRequest,
    private readonly tools: readonly Translated[],
    private readonly outlet: Outlet,
  ) {
    const created_at = Math.floor(Date.now() / 1000);
    this.#head = { id: newId("resp_"), object: "response", created_at, model: request.model, store: false };
  }

  text(field: TextField, delta: string): void {
    const kind = field === "content" ? MESSAGE : THINKING;
    if (this.#open?.field !== field) {
      this.#closeText();
      this.#open = { id: newId(field === "content" ? "msg_" : "rs_"), field, text: "" };
      this.#added({ id: this.#open.id, ...kind.item([], field) });
      this.#within(this.#open.id, `${kind.events.part}.added`, { ...kind.fields, part: kind.part("") });
    }
    this.#open.text += delta;
    this.#written[field] = (this.#written[field] ?? "") + delta;
    this.#within(this.#open.id, `${kind.events.text}.delta`, { ...kind.fields, delta });
  }

  pulse(): void {
    this.#emit("response.in_progress", { response: this.#response("in_progress") });
  }

  finish(reply: Finished): void {
    writeRest(this, reply, this.#written);
    this.#closeText();
    for (const call of reply.message.tool_calls ?? []) {
      const item = { id: newId("fc_"), ...itemOf(call, this.tools) };
      const [field, text] = item.type === "function_call" ? ["arguments", item.arguments] : ["input", item.input];
      this.#added({ ...item, [field]: "" });
      this.#within(item.id, `response.${item.type}_${field}.delta`, { delta: text });
      this.#within(item.id, `response.${item.type}_${field}.done`, { name: item.name, [field]: text });
      this.#done(item);
    }
    const incomplete_details = reply.cutOff ? { reason: "max_output_tokens" } : null;
    this.#end(reply.cutOff ? "incomplete" : "completed", { usage: usageOf(reply.usage), incomplete_details });
  }

  fail(error: ApiError): void {
    if (this.outlet.streaming) this.#end("failed", { error: { code: error.code, message: error.message } });
    else this.outlet.refuse(error);
  }

  #closeText(): void {
    if (!this.#open) return;
    const { id, field, text } = this.#open;
    const kind = field === "content" ? MESSAGE : THINKING;
    this.#within(id, `${kind.events.text}.done`, { ...kind.fields, text });
    this.#within(id, `${kind.events.part}.done`, { ...kind.fields, part: kind.part(text) });
    this.#done({ id, ...kind.item([kind.part(text)], field) });
    this.#open = null;
  }

  #added(item: object): void {
    const output_index = this.#output.length;
    this.#emit("response.output_item.added", { output_index, item: { ...item, status: "in_progress" } });
  }

  #within(item_id: string, type: string, fields: object): void {
    this.#emit(type, { item_id, output_index: this.#output.length, ...fields });
  }

  #done(fields: object): void {
    const item = { ...fields, status: "completed" };
    this.#emit("response.output_item.done", { output_index: this.#output.length, item });
    this.#output.push(item);
  }

  #end(status: string, fields: object): void {
    const response = { ...this.#response(status), ...fields };
    this.#emit(`response.${status}`, { response });
    if (this.request.stream) this.outlet.end();
    else this.outlet.send(200, JSON.stringify(response));
  }

  #response(status: string): object {
    return { ...this.#head, status, error: null, incomplete_details: null, output: this.#output, usage: null };
  }

  #emit(type: string, fields: object): void {
    if (!this.request.stream) return;
    const send = (type: string, fields: object): void =>
      this.outlet.event(JSON.stringify({ type, sequence_number: this.#sequence++, ...fields }), type);
    if (this.#sequence === 0) send("response.created", { response: this.#response("in_progress") });
    send(type, fields);
  }
}

function usageOf({ input, output, cached, reasoning }: Usage): object {
  return {
    input_tokens: input,
    input_tokens_details: { cached_tokens: cached ?? 0 },
    output_tokens: output,
    output_tokens_details: { reasoning_tokens: reasoning ?? 0 },
    total_tokens: input + output,
  };
}
