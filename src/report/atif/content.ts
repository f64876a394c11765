import { actionOf } from "../../actor/dialects/calls.js";
import { isRecord } from "../../config/objects.js";
import { type Piece, piecesOf, type Texts } from "../messages.js";
import type { Call, Substitution, Supplied } from "../steps.js";

export interface Sources {
  readonly texts: Texts;
  /** Stores an image beside the trajectory, and gives its relative path. */
  saveImage(image: Extract<Piece, { base64: string }>): string;
}

/** The roles of a loop number their actions afresh, so an id names its step too. */
export type Scope = Sources & { id(action: number): string };

/** Actions come from receipts, which read alike in every dialect. One that never ran is known only from the reply. */
export function actionsOf(
  { actions, receipts }: Call | Substitution | Supplied,
  written: readonly { name: string; arguments: string }[],
  sources: Scope,
): object {
  const { id } = sources;
  const numbers = [...new Set([...actions, ...receipts.map(({ action }) => action)])];
  const calls = numbers.flatMap((action, index) => {
    const receipt = receipts.find((it) => it.action === action);
    const asked = written[index] && actionOf({ id: "", type: "function", function: written[index] });
    if (!receipt && !asked) return [];
    const args = receipt ? sources.texts(receipt.args) : asked?.args;
    const name = receipt?.tool ?? asked?.tool ?? "unknown";
    return [{ tool_call_id: id(action), function_name: name, arguments: isRecord(args) ? args : {} }];
  });
  const results = receipts.map(({ action, output, view }) => {
    const pieces = piecesOf(
      [output, view].map((hash) => hash && sources.texts(hash)),
      sources.texts,
    );
    return { source_call_id: id(action), content: contentOf(pieces, sources) };
  });
  return {
    tool_calls: calls.length > 0 ? calls : undefined,
    observation: results.length > 0 ? { results } : undefined,
  };
}

export function exitsOf({ receipts }: Call | Substitution | Supplied): (number | null)[] {
  return receipts.map(({ exit }) => exit);
}

export function contentOf(pieces: readonly Piece[], { saveImage }: Sources): string | object[] {
  if (pieces.every((piece) => "text" in piece)) return pieces.map(({ text }) => text).join("\n");
  return pieces.map((piece) =>
    "text" in piece
      ? { type: "text", text: piece.text }
      : { type: "image", source: { media_type: piece.mediaType, path: saveImage(piece) } },
  );
}
