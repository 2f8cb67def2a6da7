import { setTimeout as sleep } from 'node:timers/promises';

/**
 * Runs a task for many callers: one run at a time, with a gap after each. A caller joins the next run
 * and never one under way, which may have started before what the caller needs to see.
 */
export function sharedTask<Value>(task: () => Promise<Value>, gapMs: number): () => Promise<Value> {
  let free: Promise<unknown> = Promise.resolve();
  let next: Promise<Value> | undefined;
  const rest = (): Promise<void> => sleep(gapMs);

  return () => {
    if (!next) {
      next = free.then(() => {
        next = undefined;
        return task();
      });
      free = next.then(rest, rest);
    }
    return next;
  };
}
