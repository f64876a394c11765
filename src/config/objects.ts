import { canonical } from "./hash.js";

export interface Difference {
  /** A dotted key, such as `graph.execute`. */
  readonly setting: string;
  readonly left: unknown;
  readonly right: unknown;
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Lays `over` on `base`. Maps merge key by key; lists and scalars replace; undefined leaves the base alone. */
export function merge(base: unknown, over: unknown): unknown {
  if (!isRecord(base) || !isRecord(over)) return over === undefined ? base : over;
  return Object.fromEntries(keysOf(base, over).map((key) => [key, merge(base[key], over[key])]));
}

export function differences(left: unknown, right: unknown, path: readonly string[] = []): Difference[] {
  if (isRecord(left) && isRecord(right)) {
    return keysOf(left, right).flatMap((key) => differences(left[key], right[key], [...path, key]));
  }
  return canonical(left) === canonical(right) ? [] : [{ setting: path.join("."), left, right }];
}

/** A value, short enough for one line of a message. */
export function brief(value: unknown): string {
  const text = canonical(value);
  return text.length > 60 ? `${text.slice(0, 57)}...` : text;
}

function keysOf(left: object, right: object): string[] {
  return [...new Set([...Object.keys(left), ...Object.keys(right)])];
}
