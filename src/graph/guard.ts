import type { Action, Guard, Receipt } from "./types.js";
import { unchanged } from "./unchanged.js";
import { targetsOf } from "./view.js";

/** The default guard: the predecessor succeeded. */
export const SUCCEEDED: Guard = { kind: "exit", code: 0, not: false };

/** True, false, or null for unknown. Only true admits a node, so a negated unknown stays unknown. */
export function holds(guard: Guard, receipt: Receipt, args: Action["args"] = {}): boolean | null {
  if (guard.kind === "unchanged") {
    return holds(SUCCEEDED, receipt) && (receipt.view ? unchanged(targetsOf(args), guard, receipt.view) : null);
  }
  const value = test(guard, receipt);
  return value === null ? null : value !== guard.not;
}

function test(guard: Exclude<Guard, { kind: "unchanged" }>, { exit, output, partial }: Receipt): boolean | null {
  if (exit === null) return null;
  if (guard.kind === "exit") return exit === guard.code;
  const [seen, wanted] = [output.replaceAll("\r\n", "\n"), guard.text.replaceAll("\r\n", "\n")];
  if (guard.kind === "equals") return partial ? null : seen.trim() === wanted.trim();
  return seen.includes(wanted) || (partial ? null : false);
}
