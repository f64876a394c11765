import { createHash } from "node:crypto";
import stringify from "safe-stable-stringify";

export function sha256(data: string | Uint8Array): string {
  return createHash("sha256").update(data).digest("hex");
}

/** JSON with sorted keys, so that equal values give equal bytes. */
export function canonical(value: unknown): string {
  return stringify(value) ?? "null";
}

export function fingerprint(value: unknown): string {
  return sha256(canonical(value));
}
