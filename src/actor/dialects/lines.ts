import type { Action } from "../../graph/types.js";
import { parseJson } from "../reply.js";
import type { Tool } from "../types.js";

/**
 * Reads one action from each line that is a tool's name followed by its required arguments, in order: `CLICK [3]`,
 * `TYPE [2] "some text"`. Any other line is prose.
 */
export function readLines(text: string, tools: readonly Tool[], cutOff: boolean): Action[] {
  const lines = text.split(/\r?\n/);
  // The last line of a reply that was cut off may be half an action.
  if (cutOff) lines.pop();
  const actions: Action[] = [];
  for (const line of lines) {
    const [, name = "", rest = ""] = /^([a-z]+)\b(.*)$/is.exec(undecorated(line)) ?? [];
    const tool = tools.find((candidate) => candidate.function.name === name.toLowerCase());
    if (!tool) continue;
    const capitals = name === name.toUpperCase();
    const args = readArguments(rest.trim(), tool, capitals);
    if (args) actions.push({ tool: tool.function.name, args });
    // To pass over a garbled action would submit a form that was never filled in.
    else if (capitals) break;
  }
  return actions;
}

export function writeLine({ tool, args }: Action, tools: readonly Tool[]): string {
  const names = tools.find((candidate) => candidate.function.name === tool)?.function.parameters?.required ?? [];
  // An element's number stands in brackets, as it does in a list of elements.
  const values = names.map((name) => JSON.stringify(name.endsWith("id") ? [args[name]] : (args[name] ?? null)));
  return [tool.toUpperCase(), ...values].join(" ");
}

/** Models number their lines, and set them as code or in bold. */
function undecorated(line: string): string {
  const item = line.trim().replace(/^(?:[-*]|\d+[.)])\s+/, "");
  return /^(`|\*\*)(.+)\1$/.exec(item)?.[2] ?? item;
}

function readArguments(written: string, { function: { parameters } }: Tool, capitals: boolean): Action["args"] | null {
  const types: Record<string, { type?: string } | undefined> = { ...parameters?.properties };
  const args: Record<string, unknown> = {};
  let rest = /^\((.*)\)$/s.exec(written)?.[1] ?? written;
  for (const name of parameters?.required ?? []) {
    if (types[name]?.type === "string") {
      const text = readText(rest, capitals);
      return text === null ? null : { ...args, [name]: text };
    }
    const number = /^[[(]?(-?\d+(?:\.\d+)?)[\])]?(?:[\s,:]+|\.?$)/.exec(rest);
    if (!number) return null;
    args[name] = Number(number[1]);
    rest = rest.slice(number[0].length);
  }
  // After a name in capitals, more words are a remark. Otherwise they make the line a sentence.
  return /^\.?$/.test(rest) || (capitals && !/^\d/.test(rest)) ? args : null;
}

function readText(written: string, capitals: boolean): string | null {
  const quoted = /^(["'])(.*)\1\.?$/s.exec(written)?.[2];
  if (quoted === undefined) return written && (capitals || !/\s/.test(written)) ? written : null;
  return String(parseJson(`"${quoted}"`) ?? quoted);
}
