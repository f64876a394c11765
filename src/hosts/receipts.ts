import type { Receipt } from "../graph/types.js";
import type { HostFile } from "./file.js";

/** Reads what a host says of a tool call. The first rule that fits gives the exit code; with none it is unknown. */
export function readReceipt(host: HostFile | null, tool: string, text: string): Receipt {
  const { rules = [], wrapping, cut } = host?.receipts ?? {};
  const output = wrapping ? text.replace(new RegExp(wrapping, "gs"), "") : text;
  const partial = cut?.test(text) ?? false;
  for (const { tools, match, exit } of rules) {
    const found = (tools?.includes(tool) ?? true) && match.exec(text);
    if (!found) continue;
    const digits = found.groups?.exit ?? "";
    return { exit: /^-?\d{1,10}$/.test(digits) ? Number(digits) : (exit ?? null), output, partial };
  }
  return { exit: null, output, partial };
}
