import { randomInt } from "node:crypto";
import { textOf } from "../actor/content.js";
import type { AssistantMessage, ChatRequest, Message } from "../actor/types.js";
import type { Arm, Step } from "../arms/types.js";
import type { HostFile } from "./file.js";
import { readReceipt } from "./receipts.js";

/** An arm as an outside host meets it: actions leave as tool calls, and receipts come back inside the next request. */
export class Turn {
  /** By the id that the host knows: the arm's id for the call, and its tool. */
  #pending = new Map<string, { id: string; tool: string }>();

  constructor(
    private readonly arm: Arm,
    private readonly host: HostFile | null,
  ) {}

  /** Whether the request follows the latest reply, and not another conversation such as a subagent's. */
  isFollowedBy({ messages }: ChatRequest): boolean {
    const latest = messages.findLast((message) => message.role === "assistant");
    return this.#pending.size === 0 || (latest?.tool_calls ?? []).some(({ id }) => this.#pending.has(id));
  }

  /** Hands the arm the receipts that follow the latest reply. It ignores one that it has had. */
  report({ messages }: ChatRequest): void {
    for (const message of messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1)) {
      const call = message.role === "tool" ? this.#pending.get(message.tool_call_id) : undefined;
      if (call) this.arm.observe(call.id, readReceipt(this.host, call.tool, textOf(message.content)));
    }
  }

  next(request: ChatRequest): Promise<Step> {
    this.report(request);
    return this.arm.next(request);
  }

  /** The message as the host gets it. Its calls get ids that no other conversation has, unless the host has seen others. */
  release(message: AssistantMessage, seen?: readonly string[]): AssistantMessage {
    this.#pending = new Map();
    const tool_calls = message.tool_calls?.map((call, at) => {
      const id = seen?.[at] ?? uniqueId();
      this.#pending.set(id, { id: call.id, tool: call.function.name });
      return { ...call, id };
    });
    return { ...message, tool_calls };
  }
}

const ALPHABET = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";

/** Nine letters and digits, the one form that Mistral's templates accept. */
function uniqueId(): string {
  return Array.from({ length: 9 }, () => ALPHABET[randomInt(ALPHABET.length)]).join("");
}

/** DeepSeek's API rejects a turn with tool calls that lacks `reasoning_content`, as one from a graph does. */
export function withThinkingField(messages: readonly Message[]): readonly Message[] {
  if (!messages.some((message) => "reasoning_content" in message)) return messages;
  return messages.map((message) =>
    message.role === "assistant" && message.tool_calls ? { reasoning_content: "", ...message } : message,
  );
}
