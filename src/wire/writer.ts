import { randomUUID } from "node:crypto";
import type { Finished, ReplyWriter, TextField } from "./types.js";

const PULSE_MS = 15_000;

export function newId(prefix: string): string {
  return prefix + randomUUID().replaceAll("-", "");
}

/** Hosts give up on a silent connection and ask again, which would pay for one answer twice. */
export function keepAlive(writer: ReplyWriter): () => void {
  const timer = setInterval(() => writer.pulse(), PULSE_MS);
  return () => clearInterval(timer);
}

/** Writes what is left of a message's texts, given what has been written of them. */
export function writeRest(
  writer: ReplyWriter,
  { message }: Finished,
  written: Partial<Record<TextField, string>>,
): void {
  // Thinking that the server left in the content has gone out as it came, and so has the answer after it.
  const inline = written.content !== undefined;
  for (const field of ["reasoning", "reasoning_content"] as const) {
    const thinking = message[field];
    if (thinking && !inline && !written.reasoning && !written.reasoning_content) writer.text(field, thinking);
  }
  const [sent, whole] = [written.content ?? "", message.content ?? ""];
  if (!sent.endsWith(whole)) writer.text("content", sent ? `\n\n${whole}` : whole);
}
