/** How long no job may finish before it is taken that those under way are long or asleep. */
const STALL_MS = 200;

/**
 * Runs `width` jobs at a time, in the order of their coming. Most take milliseconds, so that more would only cost
 * sandboxes. Whenever all of them stall, one more is let in, so that none waits long for another.
 */
export function takeTurns(width: number): <T>(job: () => Promise<T>) => Promise<T> {
  const waiting: (() => void)[] = [];
  let running = 0;
  let stall: NodeJS.Timeout | undefined;
  const admit = (): void => {
    clearTimeout(stall);
    running++;
    waiting.shift()?.();
    stall = waiting.length > 0 ? setTimeout(admit, STALL_MS) : undefined;
  };
  return async (job) => {
    await new Promise<void>((start) => {
      waiting.push(start);
      if (running < width) admit();
      else stall ??= setTimeout(admit, STALL_MS);
    });
    return job().finally(() => {
      running--;
      if (waiting.length > 0) admit();
    });
  };
}
