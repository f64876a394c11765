import { messageOf } from "../../config/errors.js";
import { isRecord } from "../../config/objects.js";
import { OBSERVE_TEXT } from "../content.js";
import { failed, NO_TOKENS } from "../reply.js";
import type { Failed } from "../types.js";
import { type Address, apiKey, quotable } from "./address.js";
import { TOOL_FLAGS } from "./message.js";
import { ServerError } from "./server-error.js";

interface Call {
  readonly address: Address;
  readonly cap: number | null;
  /** Part of a reply had come, so the call was not free whatever the error says. */
  readonly generated: boolean;
}

const OVERFLOW = [
  /maximum (context|model|prompt) length|context_length_exceeded/i, // OpenAI, vLLM, OpenRouter
  /exceed\w* (the )?(\w+ ){0,2}context|exceed_context_size/i, // llama.cpp, Ollama, OpenAI
  /context (length|size|window|limit) (\w+ ){0,2}exceeded|(longer|greater) than the (model's )?context/i, // SGLang
  /range of input length/i, // DashScope
  /(prompt|input) (is )?too long|input token count.{0,40}exceeds|reduce the length of the messages/i, // hosted APIs
  /`inputs` tokens \+ `max_new_tokens`|exceeded model token limit|too many (input )?tokens/i, // TGI, Moonshot, Cohere
];
const BLIND_MODEL = [
  /not a multimodal model|at most 0 image/i, // vLLM
  /image input is not supported|unsupported content part type: .?image_url/i, // llama.cpp
  /not support (image(s| input)|multimodal)|missing data required for image input/i, // LM Studio, Ollama
  /image_url is only supported by|unknown variant .image_url|that support image input/i, // OpenAI, DeepSeek, OpenRouter
];
const NO_TOOL_FLAG = /tool.choice.{0,20}requires|tool-call-parser|--jinja/i;
const TOOLLESS_MODEL = /not support (tools|tool use|function)/i;
const UNREADABLE = /failed to parse (tool call|input at pos|JSON: )|error parsing tool call|XML syntax error/i;
const NO_CREDIT = /insufficient_quota|arrearage/i;
/** Errors that arise before a byte of the request has left. */
const NO_CONNECTION =
  /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(HOST|NET)UNREACH|UND_ERR_CONNECT_TIMEOUT|ERR_SSL_WRONG_VERSION_NUMBER|ERR_SSL_PACKET_LENGTH_TOO_LONG|EPROTO)$|CERT|SIGNATURE/;

/**
 * llama-server and Ollama answer 500 when they cannot parse what their own model wrote. That is a malformed reply and
 * no outage: with the same seed, a retry or a resumed run would meet it again.
 */
export function isUnreadableOutput(error: unknown): boolean {
  return error instanceof ServerError && (error.status ?? 500) === 500 && UNREADABLE.test(error.message);
}

/** Says what a failed request means, what it cost, and what the user can do. */
export function classify(error: unknown, call: Call): Failed {
  const { address, generated } = call;
  if (error instanceof ServerError) {
    const failure = fromServer(error, call);
    return {
      ...failure,
      usage: generated ? null : failure.usage,
      retryAfterMs: retryAfter(error.headers["retry-after"]),
    };
  }
  const cause = rootCause(error);
  const code = isRecord(cause) && typeof cause.code === "string" ? cause.code : messageOf(cause);
  if (NO_CONNECTION.test(code) || (isRecord(cause) && cause.syscall === "connect")) {
    const reason = `no connection to ${address.shown} (${code}): start the server, or correct --base-url or OPENAI_BASE_URL`;
    return failed("unreachable", reason, NO_TOKENS);
  }
  return failed("server_error", `${address.shown} failed: ${quotable(messageOf(cause), address)}`, null);
}

function fromServer(error: ServerError, { address, cap }: Call): Failed {
  const words = `${error.message} ${error.code ?? ""} ${error.type ?? ""}`;
  const status = error.status ?? innerStatus(error);
  const said = `${address.shown} answered ${status}: ${quotable(error.message, address)}`;
  const rejected = (fix: string): Failed => failed("rejected", `${said}; ${fix}`, NO_TOKENS);
  const usage = status < 500 ? NO_TOKENS : null;
  if (status === 402 || NO_CREDIT.test(words)) return rejected("add credit to the account");
  if (status === 429) return failed("rate_limited", said, NO_TOKENS);
  if (status === 401 || status === 403) return rejected(`${apiKey() ? "check" : "set"} OPENAI_API_KEY`);
  if (OVERFLOW.some((wording) => wording.test(words))) {
    // vLLM adds the cap to the prompt, so with a cap of the whole context no task could ever be answered.
    const context = Number(/maximum context length (?:is|of) (\d+)/.exec(words)?.[1]);
    if (cap !== null && cap >= context) return rejected(`set max_tokens well below ${context} in the actor's profile`);
    return failed("overflow", said, usage);
  }
  if (TOOLLESS_MODEL.test(words)) return rejected("use --dialect text");
  if (NO_TOOL_FLAG.test(words)) return { ...rejected(TOOL_FLAGS), usage };
  if (BLIND_MODEL.some((wording) => wording.test(words))) return { ...rejected(OBSERVE_TEXT), usage };
  if (status >= 500) return failed("server_error", said, null);
  if (status === 408 || status === 409) return failed("server_error", said, NO_TOKENS);
  if (status < 400) return rejected("give the address that it redirects to");
  if (/max_completion_tokens. instead/.test(words)) {
    return rejected("set max_tokens_field: max_completion_tokens in the actor's profile");
  }
  if (/model.{0,200}(not.found|not exist)|(unknown|invalid|no such) model/i.test(words))
    return rejected("check --model");
  if (status === 404 || status === 405) return rejected("check the address, which most often ends in /v1");
  return rejected("check the actor's profile against what the server accepts");
}

/** OpenRouter and others answer 200, and put the real status inside. */
function innerStatus({ code, type }: ServerError): number {
  if (/^[45]\d\d$/.test(String(code))) return Number(code);
  const names = `${code} ${type}`;
  if (/rate.?limit/i.test(names)) return 429;
  if (/api.?key|authentication/i.test(names)) return 401;
  return /invalid|context|not.found/i.test(names) ? 400 : 500;
}

function retryAfter(value: string | undefined): number | null {
  if (!value) return null;
  const ms = Number.isNaN(Number(value)) ? Date.parse(value) - Date.now() : Number(value) * 1000;
  return Number.isNaN(ms) ? null : Math.max(0, ms);
}

function rootCause(error: unknown): unknown {
  return error instanceof Error && error.cause ? rootCause(error.cause) : error;
}
