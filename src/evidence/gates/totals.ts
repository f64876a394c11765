import { counted, whole } from "../numbers.js";
import { describeSaving } from "../paired.js";
import { type Contest, type Ruling, refuse, rule, saves } from "./contest.js";

export function savingGate({ control, candidate, pct, worst_pct }: Contest, bar: number): Ruling {
  const [least, most] = [control.least_tokens, candidate.most_tokens];
  if (least === 0) return refuse(`${control.name} has no known cost: use a server that reports usage`);
  const value = `${describeSaving({ pct, worst_pct, interval: null })} against ${control.name}, bar ${bar}%`;
  if (most === null) return refuse(`${value}: every call of ${candidate.name} needs its usage or a bound`);
  const excess = most - Math.floor(((100 - bar) * least) / 100);
  return rule(value, [
    !saves(least, most, bar) && `${value}: ${candidate.name} must spend ${counted(excess, "token")} fewer`,
  ]);
}

export function qualityGate({ control, candidate }: Contest, epsilon: number): Ruling {
  if (control.successes === null || candidate.successes === null) return refuse("the episodes have no scores");
  // An epsilon such as 0.7 has no exact binary form, and its product may fall just short of a whole number.
  const bar = control.successes - Math.floor((epsilon * control.settled) / 100 + 1e-9);
  const forgiven = epsilon > 0 ? `${control.name} less epsilon ${epsilon}` : control.name;
  const value = `${whole(candidate.successes)} solved, bar ${whole(bar)} (${forgiven})`;
  const short = bar - candidate.successes;
  return rule(value, [short > 0 && `${value}: ${candidate.name} must solve ${whole(short)} more`]);
}
