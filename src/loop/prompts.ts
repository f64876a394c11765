import { z } from "zod";
import type { Message } from "../actor/types.js";
import { capped } from "../arms/context.js";
import { packaged } from "../config/paths.js";
import { fill, template } from "../config/template.js";
import { loadYaml } from "../config/yaml.js";
import type { WorkspaceFile } from "../sandbox/types.js";
import type { State } from "./diary.js";
import { regular } from "./files.js";
import { SEVERITIES, writePlan } from "./formats.js";
import type { Issue } from "./issues.js";
import type { Role, Subject } from "./types.js";
import { DETAILS } from "./workshop.js";

const user = template("spec", "code", "files", "issues", "plan");
const asked = z.strictObject({ tools: user, text: user });
/** The text dialect needs its syntax shown. `example` is the user and the actor by turns. */
const role = asked.extend({ system: z.string(), example: z.array(z.string()) });

export const PROMPTS = loadYaml(
  packaged("configs", "loop.yaml"),
  z.strictObject({ planner: role, developer: role, qa: role, carry_on: asked, again: z.string(), lost: z.string() }),
);

const MOST_LISTED = 60;

export function openingOf(name: Role, dialect: "tools" | "text"): Message[] {
  if (dialect === "tools") return [];
  const { system, example } = PROMPTS[name];
  const turns = example.map((content, turn): Message => ({ role: turn % 2 ? "assistant" : "user", content }));
  return [{ role: "system", content: system }, ...turns];
}

export function instructionOf(text: string, subject: Subject, state: State, files: readonly WorkspaceFile[]): string {
  const code = [codeOf(subject, files), ...(state.lost ? [PROMPTS.lost] : [])].join("\n");
  const plan = state.plan ? writePlan(state.plan) : "";
  const issues = indexOf(subject, state.issues);
  const filled = fill(text, { spec: subject.spec.trim(), code, files: listOf(files), issues, plan });
  // An outside host gets this as an argument, which cannot hold the NUL that a check may have printed.
  return filled.replaceAll("\0", "\ufffd");
}

/** The gaps with their numbers: regressions first, and then by severity. */
export function gapsOf(issues: readonly Issue[]): (Issue & { readonly number: number })[] {
  const rank = ({ state, severity }: Issue): number => (state === "reopened" ? -1 : SEVERITIES.indexOf(severity));
  const gaps = issues
    .map((issue, index) => ({ ...issue, number: index + 1 }))
    .filter(({ state }) => state !== "closed");
  return gaps.sort((a, b) => rank(a) - rank(b));
}

export function titleOf({ requirements }: Subject, number: number): string {
  return `R${number} ${brief(requirements[number - 1] ?? "", 100)}`;
}

/** A line for each requirement. Only the most urgent gaps say why, and the rest is in a file. */
function indexOf(subject: Subject, issues: readonly Issue[]): string {
  const gaps = gapsOf(issues).map(({ number, state, severity, note }, place) => {
    const why = note && place < 5 ? `: ${brief(note, 400)}` : "";
    return `${titleOf(subject, number)} (${note ? `${state}, ${severity}` : state})${why}`;
  });
  const verified = issues.flatMap(({ state }, at) =>
    state === "closed" ? [`${titleOf(subject, at + 1)} (verified)`] : [],
  );
  const details = issues.some(({ note, check }) => note || check) ? [`Checks and outputs are in ${DETAILS}.`] : [];
  return [...gaps, ...verified, ...details].join("\n");
}

function codeOf({ file }: Subject, files: readonly WorkspaceFile[]): string {
  if (file === null) return listOf(files);
  const content = regular(files)
    .find(({ path }) => path === file)
    ?.content.toString();
  return content ? `${file} is now:\n${capped(content.trimEnd(), 16_000)}` : `There is no ${file} yet.`;
}

function listOf(files: readonly WorkspaceFile[]): string {
  const more = files.length > MOST_LISTED ? [`and ${files.length - MOST_LISTED} more`] : [];
  const paths = [...files.slice(0, MOST_LISTED).map(({ path }) => brief(path, 200)), ...more];
  return `The project is in the working directory. Its files: ${paths.join(", ") || "none yet"}.`;
}

function brief(text: string, cap: number): string {
  return capped(text.replace(/\s+/g, " "), cap).replace(/\n.*\n/, " ... ");
}
