import { UsageError } from "../../config/errors.js";
import { brief } from "../../config/objects.js";

const STRING = String.raw`'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"`;
const ESCAPES: Readonly<Record<string, string>> = { n: "\n", t: "\t", "'": "'", '"': '"', "\\": "\\" };

/** A list of tests, a JSON or Python list of them in one cell, one assert on each line, or else one block of code. */
export function testsOf(value: string | readonly string[]): string[] {
  if (typeof value !== "string") return value.filter((test) => test !== "");
  const list = listIn(value);
  if (list) return list;
  const lines = value.split("\n").filter((line) => line.trim() !== "");
  return lines.every((line) => /^assert\b/.test(line)) ? lines.map((line) => line.trim()) : [value];
}

/** Calls the test functions that a block only defines, and refuses a test that every answer would pass. */
export function runnable(test: string, entry: readonly string[], place: string): string {
  const code = test.replace(new RegExp(`"""[^]*?"""|${STRING}|#.*`, "g"), "");
  if (!/\b(assert|raise)/.test(code)) {
    throw new UsageError(`${place}: the test ${brief(test)} asserts nothing; start it with "assert"`);
  }
  if (/^class +(Test|\w+\(.*TestCase)/m.test(test)) {
    throw new UsageError(`${place}: test classes need a test runner; use a task folder with a test command`);
  }
  const calls = [...test.matchAll(/^def +(test\w*|check) *\((.*)\)/gm)].flatMap(([, name = "", parameters]) => {
    if (new RegExp(String.raw`^(?! *def |if __name__)\S.*\b${name}\b|^${name}\(`, "m").test(test)) return [];
    if (parameters?.trim() === "") return [`${name}()`];
    if (name === "check" && entry.length === 1) return [`check(${entry[0]})`];
    throw new UsageError(`${place}: nothing calls the test function ${name}; add the call below it`);
  });
  return [test, ...calls].join("\n");
}

function listIn(text: string): string[] | null {
  try {
    const list: unknown = JSON.parse(text);
    return Array.isArray(list) && list.every((item) => typeof item === "string") ? list.map((t) => t.trim()) : null;
  } catch {
    // As pandas writes a list into a cell.
    const strings = new RegExp(STRING, "g");
    if (!/^\[[\s,]*\]$/.test(text.replace(strings, ""))) return null;
    const unquote = (item: string): string => item.slice(1, -1).replace(/\\(.)/g, (all, char) => ESCAPES[char] ?? all);
    return (text.match(strings) ?? []).map(unquote);
  }
}
