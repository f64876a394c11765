import { z } from "zod";

const VARIABLE = /\{\{\s*(\w+)\s*\}\}/g;

/** A text with `{{name}}` variables. One that is not among `names` is an error when the file is loaded. */
export function template(...names: string[]): z.ZodType<string> {
  return z.string().refine((text) => [...text.matchAll(VARIABLE)].every(([, name]) => names.includes(name ?? "")), {
    error: `its variables must be among ${names.map((name) => `{{${name}}}`).join(", ")}`,
  });
}

/** One pass, so that a value which looks like a variable stays text. */
export function fill(text: string, values: Readonly<Record<string, string>>): string {
  return text.replace(VARIABLE, (whole, name: string) => values[name] ?? whole);
}
