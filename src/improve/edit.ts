import { armSchema } from "../arms/settings.js";
import { fingerprint } from "../config/hash.js";
import { isRecord, merge } from "../config/objects.js";
import type { Edit, Lab, Version } from "./types.js";

/** Not `graph.execute`, `fuse` or `one_call`: they choose actions for the actor, so no control could share them. */
const EDITABLE = /^(context\.|stop\.|graph\.max_|think$|prompts\.|page_prompts\.)/;
const MOST_ADDED_CHARACTERS = 600;

export function versionOf(settings: Version["settings"]): Version {
  return { name: `v-${fingerprint(settings).slice(0, 10)}`, settings };
}

/** The version that an edit gives, or the reason why it is refused. */
export function applyEdit(parent: Version, { set }: Edit, quotes: Lab["quotes"]): Version | string {
  let edited: unknown = parent.settings;
  for (const [key, value] of Object.entries(set)) {
    if (!EDITABLE.test(key)) return `${key} is not open to the search`;
    const [before, after] = [textIn(valueAt(parent.settings, key)), textIn(value)];
    if (after.length > before.length + MOST_ADDED_CHARACTERS) return `it adds over ${MOST_ADDED_CHARACTERS} characters`;
    if (quotes(after.replace(before, ""))) return "it quotes a task's answer";
    edited = merge(
      edited,
      key.split(".").reduceRight((inner, part) => ({ [part]: inner }), value),
    );
  }
  const parsed = armSchema.safeParse(edited);
  if (!parsed.success) return `it is not a valid arm: ${parsed.error.issues[0]?.message}`;
  const { name: _name, control: _control, ...settings } = parsed.data;
  const version = versionOf(settings);
  return version.name === parent.name ? "it changes nothing" : version;
}

export function valueAt(settings: unknown, key: string): unknown {
  return key.split(".").reduce((value, part) => (isRecord(value) ? value[part] : undefined), settings);
}

function textIn(value: unknown): string {
  if (typeof value === "string") return value;
  return typeof value === "object" && value !== null ? Object.values(value).map(textIn).join("\n") : "";
}
