import { printable } from "../terminal/text.js";

const LONGEST = 400;
/** GitHub finds mentions, issue numbers, addresses, emoji and formulas after it has read escapes, but not in code. */
const LINKED = /@|#\d|\$|:\/\/|www\.|gh-\d|:[\w+-]+:/i;

/** Any text as one line of GitHub Markdown that shows just that text. */
export function plain(text: string): string {
  const line = printable(text).replace(/\s+/g, " ").trim();
  const clipped = line.length > LONGEST ? `${line.slice(0, LONGEST)}…` : line;
  return clipped.replace(/[\w@#$:/.+-]+|[\\`*[\]<>&|~!]/g, (token) => {
    if (LINKED.test(token)) return `\`${token}\``;
    return token.replace(/[\\`*[\]<>&|~!#]|(?<![a-z\d])_|_(?![a-z\d])/gi, (char) => `&#${char.charCodeAt(0)};`);
  });
}

/** The first row is the head, and the first `left` columns align to the left. A cell may have several lines. */
export function markdownTable([head = [], ...rows]: readonly (readonly string[])[], left = 1): string {
  const cell = (text: string): string =>
    "&ensp;".repeat(/^ */.exec(text)?.[0].length ?? 0) + text.split("\n").map(plain).join("<br>");
  const line = (cells: readonly string[]): string => `| ${cells.join(" | ")} |`;
  const rule = head.map((_, column) => (column < left ? "---" : "--:"));
  return [head.map(cell), rule, ...rows.map((row) => row.map(cell))].map(line).join("\n");
}
