import { setTimeout as sleep } from 'node:timers/promises';

/** Waits, unless the signal comes first. It says whether to go on. */
export function rested(ms: number, signal: AbortSignal): Promise<boolean> {
  return sleep(ms, true, { signal }).catch(() => false);
}

/** Does some work at once, and again after each gap, until the signal. */
export async function repeat(
  work: () => Promise<unknown>,
  gapMs: number,
  signal: AbortSignal,
): Promise<void> {
  do await work();
  while (await rested(gapMs, signal));
}
