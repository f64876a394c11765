/** The lines that the Planner and QA write, in any dialect and through any host. Other lines are prose. */

export interface Plan {
  readonly priorities: readonly string[];
  readonly keep: readonly string[];
  readonly accept: readonly string[];
}

export const SEVERITIES = ["blocker", "major", "minor"] as const;

export interface Claim {
  /** Counted from 1. */
  readonly requirement: number;
  readonly passes: boolean;
  readonly severity: (typeof SEVERITIES)[number];
  readonly note: string;
}

/** A shell command that a role ran, with the exit code that its host told of. */
export interface Ran {
  readonly command: string;
  readonly exit: number | null;
}

export const MOST_PRIORITIES = 3;
const LONGEST_LINE = 400;

/** The latest reply that names a priority. */
export function readPlan(replies: readonly string[]): Plan | null {
  const plans = replies.map((reply) => ({
    priorities: linesOf(reply, "TODO").slice(0, MOST_PRIORITIES),
    keep: linesOf(reply, "KEEP").slice(0, 10),
    accept: linesOf(reply, "ACCEPT").slice(0, 10),
  }));
  return plans.findLast(({ priorities }) => priorities.length > 0) ?? null;
}

export function writePlan({ priorities, keep, accept }: Plan): string {
  const lines = Object.entries({ TODO: priorities, KEEP: keep, ACCEPT: accept });
  return lines.flatMap(([word, texts]) => texts.map((text) => `${word} ${text}`)).join("\n");
}

/** The last word on each of `count` requirements, over all replies. Null if there is none. */
export function readClaims(replies: readonly string[], count: number): Claim[] | null {
  const claims = new Map<number, Claim>();
  for (const line of replies.flatMap(undecorated)) {
    const [, word, list = "", rest = ""] = /^(PASS|FAIL)\W{1,4}(R\d+\b(?:[ ,]{1,2}R\d+\b)*)\W*(.*)$/s.exec(line) ?? [];
    const severity = SEVERITIES.find((name) => rest.toLowerCase().startsWith(name));
    const note = rest.slice(severity?.length).replace(/^[\s:)\]]+/, "");
    for (const requirement of numbersIn(list).filter((number) => number >= 1 && number <= count)) {
      claims.set(requirement, { requirement, passes: word === "PASS", severity: severity ?? "major", note });
    }
  }
  return claims.size > 0 ? [...claims.values()].sort((a, b) => a.requirement - b.requirement) : null;
}

/** A claim cites the latest command that names its requirement in a comment, such as `# R2`. */
export function citedFor(requirement: number, ran: readonly Ran[]): Ran | undefined {
  const named = (command: string): number[] => numbersIn(command.match(/# ?R\d+(?:[ ,]+R\d+)*/g)?.join() ?? "");
  return ran.findLast(({ command }) => named(command).includes(requirement));
}

function numbersIn(list: string): number[] {
  return (list.match(/\d+/g) ?? []).map(Number);
}

function linesOf(reply: string, word: string): string[] {
  const start = new RegExp(String.raw`^${word}\b[\s:*\x60]*`);
  const texts = undecorated(reply).map((line) => (start.test(line) ? line.replace(start, "") : ""));
  return [...new Set(texts.filter((text) => text !== ""))];
}

/** Models number their lines, and set them as code or in bold. */
function undecorated(reply: string): string[] {
  return reply.split("\n").map((line) =>
    line
      .slice(0, LONGEST_LINE)
      .replace(/^[\s\d.)*`#>-]+/, "")
      .trimEnd(),
  );
}
