import { z } from "zod";
import { canonical } from "../config/hash.js";
import { packaged } from "../config/paths.js";
import { fill, template } from "../config/template.js";
import { loadYaml } from "../config/yaml.js";
import { valueAt } from "./edit.js";
import type { Brief, Case } from "./types.js";

const request = template("setting", "value", "cases", "earlier", "weakness", "keep");

export const PROMPTS = loadYaml(
  packaged("configs", "improve.yaml"),
  z.strictObject({ shorten: request, strengthen: request, label: template("case", "parts", "mechanisms") }),
);

export function describeCase({ task, verdict, tokens, trace }: Case): string {
  return `Task ${task} (${verdict}, ${tokens} tokens):\n${trace}`;
}

/** Asks the proposer for text for one setting. Null if it abstains. It cites the cases that it names, or else all. */
export async function askForText(
  { incumbent, earlier, ask }: Brief,
  {
    prompt,
    setting,
    cases,
    ...values
  }: { prompt: string; setting: string; cases: readonly Case[]; weakness?: string; keep?: string },
): Promise<{ text: string; tasks: string[] } | null> {
  const tried = earlier.filter(({ edit }) => setting in edit.set).slice(-4);
  const reply = await ask(
    fill(prompt, {
      ...values,
      setting,
      value: String(valueAt(incumbent.settings, setting)),
      cases: cases.map(describeCase).join("\n\n"),
      earlier: tried.map(({ edit, fate }) => `${canonical(edit.set[setting])}: ${fate}`).join("\n") || "nothing",
    }),
  );
  const citation = /^TASKS:(.*)$/m.exec(reply);
  const body = reply.replace(citation?.[0] ?? "", "").trim();
  const text = (/^```.*\n([\s\S]*)```$/.exec(body)?.[1] ?? /^"([^"]*)"$/.exec(body)?.[1] ?? body).trim();
  if (text === "" || /^ABSTAIN\b/i.test(text)) return null;
  const shown = cases.map(({ task }) => task);
  const cited = shown.filter((task) => citation?.[1]?.split(/[\s,]+/).includes(task));
  return { text, tasks: cited.length > 0 ? cited : shown };
}
