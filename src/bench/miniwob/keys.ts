const MODIFIERS = ["Control", "Shift", "Alt"];
const ARROWS = ["Up", "Down", "Left", "Right"];
const NAMED = ["Enter", "Tab", "Space", "Backspace", "Delete", "Escape", "Home", "End", "PageUp", "PageDown"];

const NAMES = new Map<string, string>([
  ...[...MODIFIERS, ...NAMED, ...ARROWS.map((way) => `Arrow${way}`)].map((name) => [name.toLowerCase(), name] as const),
  ...ARROWS.map((way) => [way.toLowerCase(), `Arrow${way}`] as const),
  ...Object.entries({ ctrl: "Control", cmd: "Control", meta: "Control", return: "Enter", esc: "Escape" }),
]);

/** A chord as Playwright names it, or null. It is checked first, since a press that fails leaves its modifiers down. */
export function chordOf(written: string): string | null {
  const held = written.split(/\+(?=.)/).map((part) => NAMES.get(part.replace(/[\s_]/g, "").toLowerCase()) ?? part);
  const key = held.pop() ?? "";
  const known = /^[ -~]$/.test(key) || NAMES.has(key.toLowerCase());
  if (!known || !held.every((name) => MODIFIERS.includes(name))) return null;
  // "Ctrl+A" means the key, not a capital.
  return [...held, key.length === 1 && held.includes("Control") ? key.toLowerCase() : key].join("+");
}
