import { setImmediate as nextLoopIteration } from 'node:timers/promises';
import { ReportedError } from '../../base/errors.js';
import { QUERY_LIMITS } from './query.js';

/** A query has passed its deadline. */
export class QueryTimeout extends ReportedError {
  override name = 'QueryTimeout';

  constructor() {
    super(
      `the query took more than ${QUERY_LIMITS.timeoutMs / 1000} s; narrow it with a word, a cluster or a namespace`,
    );
  }
}

/**
 * When a query must stop: at `deadline`, in `performance.now()` milliseconds, or when `signal` aborts because the
 * caller has disconnected.
 */
export interface QueryDeadline {
  deadline: number;
  signal?: AbortSignal;
}

/** Yields to the event loop, then throws if the query must stop. Await it between the short steps of a query. */
export async function yieldAndCheckDeadline(end: QueryDeadline): Promise<void> {
  await nextLoopIteration();
  checkDeadline(end);
}

/** Throws if the query is past its deadline or has been aborted. */
export function checkDeadline({ deadline, signal }: QueryDeadline): void {
  signal?.throwIfAborted();
  if (performance.now() > deadline) throw new QueryTimeout();
}
