import type { Aggregate } from "../evidence/aggregate.js";
import { counted, whole } from "../evidence/numbers.js";

/** One line on all that an arm has spent in the proxy's directory. */
export function summarize({ arms }: Aggregate, name: string): string {
  const arm = arms[name];
  const total = (counter: keyof NonNullable<typeof arm>["totals"]): number =>
    arm ? arm.totals[counter] + arm.abandoned[counter] : 0;
  const cached = arm?.cached_tokens ? `, ${whole(arm.cached_tokens)} of them cached` : "";
  const unknown = arm?.unknown_requests ? ` (${whole(arm.unknown_requests)} of unknown cost)` : "";
  return [
    `${name}: ${counted(total("total_tokens"), "token")}`,
    ` (${whole(total("input_tokens"))} in${cached}; ${whole(total("output_tokens"))} out), `,
    `${counted(total("physical_provider_attempts"), "call")}${unknown}, `,
    counted(arm?.certified_substitutions ?? 0, "substitution"),
  ].join("");
}
