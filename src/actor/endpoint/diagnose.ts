import { PNG } from "pngjs";
import type { Finding } from "../../config/finding.js";
import { screenshotOf } from "../../graph/view.js";
import type { Usage } from "../../ledger/events.js";
import { joined, OBSERVE_TEXT } from "../content.js";
import { RAISE_CONTEXT } from "../dropped.js";
import { bodyFor } from "../meter.js";
import type { Profile } from "../profile.js";
import type { ChatRequest, Message, Reply, Tool } from "../types.js";
import { type Address, withoutPath } from "./address.js";
import { listModels, openEndpoint } from "./client.js";

/** Well over Ollama's default context of 4,096. Each " the" is one token to any tokenizer. */
const LONG_PROMPT = 6000;

/** Ollama leaves a marker of a few tokens where it drops an image. Vision models spend 64 or more on a screenshot. */
const FEWEST_IMAGE_TOKENS = 32;

const SYSTEM: Message = { role: "system", content: "Answer in one word. ".repeat(20) };
const QUESTION = { role: "user", content: "Are you there?" } as const;
const HISTORY: Message[] = [
  { role: "user", content: `Ignore this:${" the".repeat(LONG_PROMPT)}` },
  { role: "assistant", content: "Done." },
];
const TOOL: Tool = {
  type: "function",
  function: { name: "wait", description: "Do nothing.", parameters: { type: "object", properties: {} } },
};

export async function diagnoseEndpoint(address: Address, profile: Profile, screenshots: boolean): Promise<Finding[]> {
  const { actor, close } = await openEndpoint(address, profile);
  const ask = (request: ChatRequest): Promise<Reply> => {
    const body = bodyFor({ ...profile, max_tokens: 16 }, request, { seed: 0, think: false });
    return actor(body, { signal: new AbortController().signal });
  };
  try {
    const short = await ask({ messages: [SYSTEM, QUESTION] });
    if (short.kind === "failed") return [{ name: "actor", status: "fail", detail: short.reason }];
    const answers: Finding = {
      name: "actor",
      status: "ok",
      detail: `${withoutPath(profile.model)} answers at ${address.shown}`,
    };
    const found = [answers, ...(await unlisted(address, profile.model))];
    if (!short.usage) {
      const fix = "use a server that honours stream_options.include_usage";
      return [...found, { name: "usage", status: "fail", detail: "the server reports no token counts", fix }];
    }
    if (profile.dialect === "tools") {
      found.push(tools(short.usage, await ask({ messages: [SYSTEM, QUESTION], tools: [TOOL] })));
    }
    if (screenshots) found.push(images(short.usage, await ask({ messages: [SYSTEM, withScreenshot()] })));
    const long = await ask({ messages: [SYSTEM, ...HISTORY, QUESTION] });
    return [...found, counts(short.usage, long), longPrompt(short.usage, long)];
  } finally {
    await close();
  }
}

/** llama-server answers to any name, so a wrong one would be recorded as the actor. */
async function unlisted(address: Address, model: string): Promise<Finding[]> {
  const models = await listModels(address);
  if (!Array.isArray(models) || models.some(({ id }) => [model, `${model}:latest`].includes(id))) return [];
  return [{ name: "model", status: "warn", detail: `the server does not list "${model}"`, fix: "check --model" }];
}

/** llama-server accepts tools for a model whose template has no place for them, and leaves them out. */
function tools(without: Usage, offered: Reply): Finding {
  const name = "tools";
  if (offered.kind === "failed") return { name, status: "fail", detail: offered.reason };
  if (offered.usage?.input !== without.input)
    return { name, status: "ok", detail: "the server shows tools to the model" };
  const detail = "tools add no tokens to the prompt, so the model is probably not shown them";
  return { name, status: "warn", detail, fix: "use --dialect text" };
}

function withScreenshot(): Message {
  const blank = PNG.sync.write(new PNG({ width: 480, height: 630 })).toString("base64");
  return { role: "user", content: joined(QUESTION.content, [screenshotOf(blank)]) };
}

function images(without: Usage, shown: Reply): Finding {
  const name = "images";
  if (shown.kind === "failed") return { name, status: "fail", detail: shown.reason };
  const added = (shown.usage?.input ?? without.input) - without.input;
  const detail = `a screenshot adds ${added} tokens to the prompt`;
  if (added >= FEWEST_IMAGE_TOKENS) return { name, status: "ok", detail };
  return { name, status: "fail", detail: `${detail}, so the server drops it or does not count it`, fix: OBSERVE_TEXT };
}

function counts(short: Usage, long: Reply): Finding {
  const name = "usage";
  // vLLM leaves the details out until something is cached, which a later call's shared start is.
  const cached = short.cached ?? (long.kind === "answered" ? long.usage?.cached : null) ?? null;
  if (cached !== null) return { name, status: "ok", detail: "the server reports token counts, cached ones too" };
  return {
    name,
    status: "warn",
    detail: "the server reports token counts, but not how many were cached",
    fix: "only cost in money needs them; vLLM reports them with --enable-prompt-tokens-details",
  };
}

function longPrompt(short: Usage, long: Reply): Finding {
  const name = "context";
  const prompt = `a prompt of over ${LONG_PROMPT} tokens`;
  if (long.kind === "failed" && long.fault === "overflow") {
    const detail = `the server refuses ${prompt}, so a long episode will end as an overflow`;
    return { name, status: "warn", detail, fix: "raise the server's context length" };
  }
  if (long.kind === "failed") return { name, status: "fail", detail: long.reason };
  const input = long.usage?.input ?? short.input;
  if (input - short.input >= 0.9 * LONG_PROMPT) return { name, status: "ok", detail: `${prompt} is read whole` };
  if (input === short.input) {
    const detail = `the count did not change for ${prompt}: it is not real, or the prompt is dropped`;
    return { name, status: "warn", detail, fix: RAISE_CONTEXT };
  }
  const detail = `the server silently drops part of long prompts: it read ${input} tokens of ${prompt}`;
  return { name, status: "fail", detail, fix: RAISE_CONTEXT };
}
