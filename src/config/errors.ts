/** A wrong call or unreadable input. The command line prints its message alone and exits 2. */
export class UsageError extends Error {}

/** An environment broke for a reason that is not the actor's. The attempt is abandoned, and the episode runs again. */
export class Crash extends Error {}

/** The system refused something, such as a path or room on a disk. That is no bug, and the message names the cause. */
export function isSystemError(error: unknown): error is Error {
  return error instanceof Error && "syscall" in error;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
