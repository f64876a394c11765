/** A wrong call or unreadable input. The command line prints its message alone and exits 2. */
export class UsageError extends Error {}

/** An environment broke for a reason that is not the actor's. The attempt is abandoned, and the episode runs again. */
export class Crash extends Error {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
