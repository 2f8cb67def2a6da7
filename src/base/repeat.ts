import { setTimeout as sleep } from 'node:timers/promises';

/** Waits, unless the signal comes first. It says whether to go on. */
export function sleepUnlessAborted(ms: number, signal: AbortSignal): Promise<boolean> {
  return sleep(ms, true, { signal }).catch(() => false);
}

/** Does some work at once, and again after each gap, until the signal. */
export async function repeatUntilAborted(
  work: () => Promise<unknown>,
  intervalMs: number,
  signal: AbortSignal,
): Promise<void> {
  do await work();
  while (await sleepUnlessAborted(intervalMs, signal));
}
