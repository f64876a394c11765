/** The one way that HTML is made, in Node and in the page: whatever is not itself `Markup` becomes text. */
export interface Markup {
  readonly [SOURCE]: string;
}

export type Child = Markup | string | number | false | null | undefined | readonly Child[];

/** A symbol, so that no value parsed from JSON can pass for markup. */
const SOURCE = Symbol("markup");

/** A value in an attribute must stand between double quotes. */
export function html(strings: TemplateStringsArray, ...children: readonly Child[]): Markup {
  return trusted(strings.reduce((source, string, index) => source + sourceOf(children[index - 1]) + string));
}

/** For what cannot hold markup from outside. */
export function trusted(source: string): Markup {
  return { [SOURCE]: source };
}

export function sourceOf(child: Child): string {
  if (child === false || child === null || child === undefined) return "";
  if (Array.isArray(child)) return child.map(sourceOf).join("");
  if (typeof child === "object" && SOURCE in child) return child[SOURCE];
  return String(child).replace(/[&<>"']|[^\P{Cc}\t\r\n]/gu, (char) => {
    const code = char.charCodeAt(0);
    // Control characters are shown by their pictures, such as ␛.
    return `&#${code < 32 ? 0x2400 + code : code >= 127 ? 0xfffd : code};`;
  });
}

/** Arms keep their colours from report to report. Others take the remaining ones in turn. */
export function colourOf(arm: string, arms: readonly string[]): string {
  const known = ["native", "cot-only", "chisel"];
  const others = arms.filter((name) => !known.includes(name));
  return `arm-${known.includes(arm) ? known.indexOf(arm) : 3 + (others.indexOf(arm) % 5)}`;
}

export function armLabel(arm: string, arms: readonly string[]): Markup {
  return html`<span class="arm ${colourOf(arm, arms)}">${arm}</span>`;
}
