import { setTimeout as sleep } from 'node:timers/promises';

/**
 * Runs a task for many callers: one run at a time, with a gap after each. A caller joins the next run
 * and never one under way, which may have started before what the caller needs to see.
 */
export function coalesceCalls<Value>(
  task: () => Promise<Value>,
  minIntervalMs: number,
): () => Promise<Value> {
  let idle: Promise<unknown> = Promise.resolve();
  let next: Promise<Value> | undefined;
  const waitInterval = (): Promise<void> => sleep(minIntervalMs);

  return () => {
    if (!next) {
      next = idle.then(() => {
        next = undefined;
        return task();
      });
      idle = next.then(waitInterval, waitInterval);
    }
    return next;
  };
}
