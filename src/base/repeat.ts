import { setTimeout as sleep } from 'node:timers/promises';

/** Sleeps for `ms` and resolves to true, or resolves to false as soon as the signal aborts. */
export function sleepUnlessAborted(ms: number, signal: AbortSignal): Promise<boolean> {
  return sleep(ms, true, { signal }).catch(() => false);
}

/** Runs `work` immediately, and again `intervalMs` after each run ends, until the signal aborts. */
export async function repeatUntilAborted(
  work: () => Promise<unknown>,
  intervalMs: number,
  signal: AbortSignal,
): Promise<void> {
  do await work();
  while (await sleepUnlessAborted(intervalMs, signal));
}
