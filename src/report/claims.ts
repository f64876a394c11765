import type { TestedClaim } from "../evidence/claims.js";
import { table } from "../terminal/table.js";
import { findings, reservation } from "./compare.js";
import { strongestSentence } from "./sentence.js";

export function renderClaim({ claim, verdict, comparisons }: TestedClaim): string {
  const details = comparisons.flatMap((comparison) => [
    `  against ${comparison.control.label}: ${comparison.verdict}${reservation(comparison)}`,
    table(findings(comparison), 3).replace(/^/gm, "    "),
    `    ${strongestSentence(comparison)}`,
  ]);
  return [`"${claim}": ${verdict}`, ...details].join("\n");
}
