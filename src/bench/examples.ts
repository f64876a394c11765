const STRING = String.raw`'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*"`;
const ATOM = String.raw`${STRING}|-?\d+(?:\.\d+)?|(?:True|False|None|true|false)\b`;
const TOKEN = new RegExp(String.raw`\s*(?:${ATOM}|[[\](){},:])`, "y");
/** What stands between a call and its value: an arrow, words, or worked arithmetic that ends in `=`. */
const YIELDS = /^[ \t]*(?:#[ \t]*)?(?:==?>|->|➞|==?|returns|should return)[ \t]*(?:[\d +*-]+ = )?/;
const ENDS = /^[ \t]*(?:[.,]?[ \t]*(?:\n|$)|#|\(|""")/;

/** The examples that a docstring gives for a function, as asserts. Only literal arguments and values are taken. */
export function examplesOf(docstring: string, entry: string): string[] {
  const found = [...calls(docstring, entry), ...descriptions(docstring)];
  const asserts = found.map(([args, value]) =>
    /^-?\d+\.\d+$/.test(value)
      ? `assert abs(${entry}(${args}) - ${value}) < 1e-6`
      : `assert ${entry}(${args}) == ${value}`,
  );
  return [...new Set(asserts)];
}

type Example = readonly [args: string, value: string];

/** `f(1) == 2` in its many spellings, and doctest's `>>> f(1)` with the value on the next line. */
function* calls(text: string, entry: string): Generator<Example> {
  for (const match of text.matchAll(new RegExp(String.raw`(>>> *)?(?<![\w(])${entry} ?(?=\()`, "g"))) {
    const args = literal(text.slice(match.index + match[0].length));
    const between = args && (YIELDS.exec(args.rest) ?? (match[1] ? /^[ \t]*\n/.exec(args.rest) : null));
    const value = between && literal(args.rest.slice(between[0].length));
    if (args && value && ENDS.test(value.rest)) yield [args.text.slice(1, -1).trim(), value.text];
  }
}

/** `Input: x = 1` and then `Output: 2`, or `For x = 1 the output should be 2`. */
function* descriptions(text: string): Generator<Example> {
  for (const match of text.matchAll(/Input:|For(?= \w+ =)/g)) {
    const args: string[] = [];
    let rest = text.slice(match.index + match[0].length);
    for (;;) {
      const argument = literal(rest.replace(/^,?\s*(?:(?!Output)\w+ *[=:])?/, ""));
      if (!argument) break;
      args.push(argument.text);
      rest = argument.rest;
    }
    const between = /^,?\s*(?:Output:|the (?:output|result) should be)/.exec(rest);
    const value = between && literal(rest.slice(between[0].length));
    if (args.length > 0 && value && ENDS.test(value.rest)) yield [args.join(", "), value.text];
  }
}

/** The Python literal that `text` starts with, on one line, and what follows it. */
function literal(text: string): { text: string; rest: string } | null {
  let [depth, source] = [0, ""];
  TOKEN.lastIndex = 0;
  do {
    const token = TOKEN.exec(text)?.[0].trim();
    if (!token || (depth === 0 && /^[\])},:]/.test(token))) return null;
    depth += Number(/^[[({]/.test(token)) - Number(/^[\])}]/.test(token));
    source += { true: "True", false: "False", ",": ", ", ":": ": " }[token] ?? token;
  } while (depth > 0);
  return { text: source, rest: text.slice(TOKEN.lastIndex) };
}
