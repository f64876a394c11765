import { isDeepStrictEqual } from "node:util";
import { isRecord } from "../config/objects.js";
import type { Journal } from "../ledger/writer.js";

/** In characters, roughly. When it is reached, all is forgotten, which costs one slow request a conversation. */
const CAPACITY = 16 * 2 ** 20;

/**
 * Each request repeats its tools and its history, and to compare them with the last copy is many times quicker than
 * to serialize and hash them again. The function that this gives shares one memory among the journals of a directory.
 */
export function remembering(): (journal: Journal) => Journal {
  const known = new Map<string, { value: unknown; hash: string }>();
  let held = 0;
  return ({ record, store }) => ({
    record,
    store(value) {
      const repeats = Array.isArray(value) || (isRecord(value) && ("role" in value || "image_url" in value));
      if (!repeats) return store(value);
      const sketch = { size: 0, mix: 0 };
      measure(value, sketch);
      const key = `${sketch.size} ${sketch.mix}`;
      const before = known.get(key);
      if (before && isDeepStrictEqual(before.value, value)) return before.hash;
      held += sketch.size;
      if (held > CAPACITY) {
        known.clear();
        held = sketch.size;
      }
      const hash = store(value);
      known.set(key, { value, hash });
      return hash;
    },
  });
}

/** Sums a value's size, and mixes the ends of its texts: enough to find the one copy that is worth comparing. */
function measure(value: unknown, sketch: { size: number; mix: number }): void {
  sketch.size += 32;
  if (typeof value === "object" && value !== null) for (const inner of Object.values(value)) measure(inner, sketch);
  if (typeof value !== "string") return;
  sketch.size += value.length;
  for (let at = 0; at < Math.min(12, value.length); at++) {
    sketch.mix = (Math.imul(sketch.mix, 31) + value.charCodeAt(at) + 7 * value.charCodeAt(value.length - 1 - at)) | 0;
  }
}
