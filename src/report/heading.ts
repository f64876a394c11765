import type { Setting } from "../evidence/bare.js";
import { counted } from "../evidence/numbers.js";

export function heading({ benchmark, phase, observe, model, scripted, expected, repeats }: Setting): string {
  const tasks = `${counted(expected / repeats, "task")}${repeats > 1 ? ` x ${repeats} repeats` : ""}`;
  const seen = observe ? `, observing ${observe}` : "";
  const actor = model === null ? "" : `, ${model}${scripted ? " (scripted, not a real model)" : ""}`;
  return `${expected > 0 ? `${benchmark}, ${phase} split, ${tasks}` : benchmark}${seen}${actor}`;
}
