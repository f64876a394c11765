import { textOf } from "../actor/content.js";
import type { AssistantMessage, Message } from "../actor/types.js";
import { capped } from "../arms/context.js";
import type { Attempt } from "../ledger/reader.js";
import { readTranscript } from "../ledger/transcripts.js";
import { spentOn } from "../run/books.js";
import type { Case, Result } from "./types.js";

const PART_CHARACTERS = 400;
const TRACE_CHARACTERS = 1200;

/** The cost of a settled attempt, with unknown calls at their bound. */
export function resultOf(attempt: Attempt): Result | null {
  const last = attempt.events.at(-1);
  if (last?.type !== "end") return null;
  const solved = last.score !== null && last.score.passed === last.score.total;
  return { task: attempt.task, solved, tokens: spentOn(attempt) };
}

/** The raw episode as the actor lived it: the task, its replies and its receipts. Nothing of the hidden tests is there. */
export function caseOf(dir: string, attempt: Attempt, result: Result): Case {
  const parts = attempt.events.flatMap((event) => {
    if (event.type === "call" && event.call === 1) {
      const task = stored<{ messages: string[] }>(dir, event.body)?.messages.at(-1);
      return [`USER: ${textOf(stored<Message>(dir, task)?.content ?? "")}`];
    }
    if (event.type === "receipt") return [`RESULT: ${stored<string>(dir, event.output) ?? ""}`];
    return event.type === "reply" && event.message ? [`AGENT: ${said(stored(dir, event.message))}`] : [];
  });
  const trace = capped(parts.map((part) => capped(part, PART_CHARACTERS)).join("\n"), TRACE_CHARACTERS);
  return { ...result, verdict: verdictOf(attempt, result), trace };
}

/** What the actor wrote into files. */
export function writesOf(dir: string, { events }: Attempt): string[] {
  return events.flatMap((event) => {
    const args =
      event.type === "receipt" && event.effect === "write" ? stored<{ content?: unknown }>(dir, event.args) : null;
    return typeof args?.content === "string" ? [args.content] : [];
  });
}

export function stored<T>(dir: string, hash: string | null | undefined): T | null {
  const transcript = readTranscript(dir, hash ?? "");
  return transcript.kind === "found" ? (transcript.value as T) : null;
}

function said(message: AssistantMessage | null): string {
  const calls = message?.tool_calls?.map(({ function: call }) => `${call.name} ${call.arguments}`) ?? [];
  return [message?.content ?? "", ...calls].join("\n").trim();
}

/** What the verifier rejected. It is derived here, not asked of a model. */
function verdictOf({ events }: Attempt, { solved }: Result): string {
  const last = events.at(-1);
  if (solved) return "solved";
  if (last?.type === "end" && last.outcome !== "done") return last.outcome;
  const receipt = events.findLast((event) => event.type === "receipt");
  if (receipt?.type !== "receipt") return "no_action";
  if (receipt.effect !== "check") return "unchecked";
  return receipt.exit === 0 ? "passed_only_the_check" : "check_failed";
}
