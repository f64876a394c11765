/** One statement of the text dialect. */
export type Statement =
  | { readonly kind: "code"; readonly language: string; readonly code: string }
  | { readonly kind: "run"; readonly command: string }
  | { readonly kind: "check" | "done" };

const FENCE = /^(\s*)(`{3,})\s*([\w+#-]*)[^`]*$/;

/** Reads a reply up to its first DONE. Prose is passed over. A block that the output cap cut short is no block. */
export function readScript(text: string, cutOff: boolean): Statement[] {
  const lines = text.split(/\r?\n/);
  // The last line of a reply that was cut off may be half a command.
  if (cutOff) lines.pop();
  const statements: Statement[] = [];
  for (let at = 0; at < lines.length; at++) {
    const [, indent, fence, language] = FENCE.exec(lines[at] ?? "") ?? [];
    if (indent === undefined || fence === undefined) {
      statements.push(...commandOf(lines[at] ?? ""));
      continue;
    }
    const start = ++at;
    while (at < lines.length && !closes(lines[at] ?? "", indent, fence)) at++;
    if (at === lines.length && cutOff) break;
    const body = lines.slice(start, at).map((line) => (line.startsWith(indent) ? line.slice(indent.length) : line));
    statements.push(...blockOf(body, language?.toLowerCase() ?? ""));
  }
  const done = statements.findIndex(({ kind }) => kind === "done");
  return done < 0 ? statements : statements.slice(0, done + 1);
}

export function writeStatement(statement: Statement): string {
  if (statement.kind === "run") return `RUN ${statement.command}`;
  if (statement.kind !== "code") return statement.kind.toUpperCase();
  const runs = statement.code.match(/`+/g) ?? [];
  const fence = "`".repeat(runs.reduce((longest, run) => Math.max(longest, run.length + 1), 3));
  return `${fence}${statement.language}\n${statement.code.replace(/\n$/, "")}\n${fence}`;
}

/** As in CommonMark, a fence four spaces further in is text, such as an example inside a docstring. */
function closes(line: string, indent: string, fence: string): boolean {
  const mark = line.trim();
  return /^`+$/.test(mark) && mark.length >= fence.length && line.indexOf("`") < indent.length + 4;
}

/** Small models put their commands inside the fence as often as after it. */
function blockOf(lines: readonly string[], language: string): Statement[] {
  const end = lines.findLastIndex((line) => line.trim() !== "" && !/^(CHECK|DONE)\s*$/.test(line)) + 1;
  const code: Statement[] = end > 0 ? [{ kind: "code", language, code: `${lines.slice(0, end).join("\n")}\n` }] : [];
  return [...code, ...lines.slice(end).flatMap(commandOf)];
}

function commandOf(line: string): Statement[] {
  const text = line.trim();
  const word = /^[*`]{0,2}(CHECK|DONE)[*`]{0,2}\.?$/.exec(text)?.[1];
  if (word) return [{ kind: word === "CHECK" ? "check" : "done" }];
  return text.startsWith("RUN ") ? [{ kind: "run", command: text.slice(4).trim() }] : [];
}
