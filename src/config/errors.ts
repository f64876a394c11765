/** A wrong call or unreadable input. The command line prints its message alone and exits 2. */
export class UsageError extends Error {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
