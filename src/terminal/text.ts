/** Text from a model, a server or a file, made safe to print: control characters are shown, in a form that JSON takes too. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

const COLOURS: Readonly<Record<string, number>> = { pass: 32, ok: 32, warn: 33, FAIL: 31, fail: 31 };

/** Results go to stdout. */
export function print(text: string): void {
  process.stdout.write(`${printable(text)}\n`);
}

/** Results whose lines may start with a status, which a terminal gets in colour unless NO_COLOR is set. */
export function printStatuses(text: string): void {
  const coloured = process.stdout.isTTY && !process.env.NO_COLOR && process.env.TERM !== "dumb";
  const paint = (word: string): string => (coloured ? `\x1b[${COLOURS[word]}m${word}\x1b[39m` : word);
  process.stdout.write(`${printable(text).replace(/^(pass|ok|warn|FAIL|fail)(?= {2})/gm, paint)}\n`);
}

/** Progress and remarks go to stderr. */
export function remark(text: string): void {
  process.stderr.write(`${printable(text)}\n`);
}
