import type { Form } from "./types.js";

/** The rest of a line. In Python, no body opens with a docstring or a comment: they mostly copy the task. */
const PYTHON_TAIL = String.raw`([^\n]* [^:\n])? "\n" | [^\n]* ":\n" [ \t]* [^ \t"'#\n] tail`;
const TAIL = String.raw`[^\n]* "\n"`;

/**
 * The text dialect as a llama.cpp grammar (GBNF). It rules out prose, and the actor still chooses what follows its
 * code. A small model would carry on its prose behind RUN, so that is admitted only where `system` offers it.
 */
export function grammarOf(form: Form, language: string, system: string): string {
  const steps = /\bRUN\b/.test(system) ? String.raw`run ("\n" run){0,2} ("\n" end)? | end` : "end";
  return String.raw`root ::= ${form === "code" ? "block" : String.raw`(block "\n")? (${steps})`}
block ::= "\x60\x60\x60${language.replace(/\W/g, "")}\n" ("\n" | [^\x60\n] tail)+ "\x60\x60\x60"
tail ::= ${language === "python" ? PYTHON_TAIL : TAIL}
run ::= "RUN " [^\n]+
end ::= "CHECK" | "CHECK\nDONE" | "DONE"`;
}
