/** Text from a model, a server or a file, made safe to print: control characters are shown, not obeyed. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, (char) => `\\x${char.charCodeAt(0).toString(16).padStart(2, "0")}`);
}

/** Results go to stdout. */
export function print(text: string): void {
  process.stdout.write(`${printable(text)}\n`);
}

/** Progress and remarks go to stderr. */
export function remark(text: string): void {
  process.stderr.write(`${printable(text)}\n`);
}
