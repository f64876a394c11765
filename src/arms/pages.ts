import { UsageError } from "../config/errors.js";
import { fingerprint } from "../config/hash.js";
import type { Action } from "../graph/types.js";
import type { PageAdapter } from "./adapter.js";
import type { ArmSettings } from "./settings.js";

/** The arm's settings with its prompts for pages in place of those for code. */
export function forPage({ page_prompts: own, ...settings }: ArmSettings, { observe }: PageAdapter): ArmSettings {
  if (!own) throw new UsageError('this arm has no prompts for pages: add "page_prompts: page-loop" to its file');
  const text = observe === "text" ? own.text : own.text_with_screenshot;
  return { ...settings, prompts: { ...settings.prompts, tools: own.tools, text, plan: own.plan } };
}

/** Tells when the actor answers one view with the same actions for the third time. A second try may be a fair one. */
export function watchForCircles(page: PageAdapter): (actions: readonly Action[]) => boolean {
  const decisions: string[] = [];
  return (actions) => {
    const decision = fingerprint([page.shown(), actions.map(({ tool, args: { reason: _, ...args } }) => [tool, args])]);
    decisions.push(decision);
    return actions.length > 0 && decisions.filter((earlier) => earlier === decision).length >= 3;
  };
}
