import { setTimeout as sleep } from 'node:timers/promises';

/**
 * Wraps a task so that concurrent callers share one run. Runs never overlap, and `minIntervalMs` passes between them. A
 * caller always joins the next run, because a run in progress may have started before a change that it needs to see.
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
