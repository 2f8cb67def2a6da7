import { ReportedError } from '../../base/errors.js';

/** Thrown when a caller reaches the limit on queued queries or unread answers. It is answered with HTTP 429. */
export class TooManyQueries extends ReportedError {
  override name = 'TooManyQueries';
}

/** Each running query holds at most one page in memory, and either a thread or a PostgreSQL connection. */
const MAX_RUNNING = 8;
const MAX_RUNNING_PER_CALLER = 2;
const MAX_WAITING_PER_CALLER = 64;

interface LimiterOptions {
  maxRunning?: number;
  /** While this returns true, none of the caller's queries starts. Call `startQueued` when it may have changed. */
  isPaused?: (caller: string) => boolean;
}

/** Limits concurrent queries, both in total and per caller, so that one caller cannot take every slot. */
export class QueryLimiter {
  readonly #running: string[] = [];
  readonly #waiting = new Set<{ caller: string; start: () => void }>();

  constructor(private readonly options: LimiterOptions = {}) {}

  /** Runs `work` once a slot is free. `signal` cancels only the wait: started work keeps its slot until it ends. */
  async run<Result>(caller: string, work: () => Promise<Result>, signal?: AbortSignal): Promise<Result> {
    signal?.throwIfAborted();
    if ([...this.#waiting].filter((other) => other.caller === caller).length >= MAX_WAITING_PER_CALLER)
      throw new TooManyQueries(
        `you have ${MAX_WAITING_PER_CALLER} queries waiting; try again when they are answered`,
      );
    await new Promise<void>((start, reject) => {
      const waiter = { caller, start };
      signal?.addEventListener('abort', () => this.#waiting.delete(waiter) && reject(signal.reason as Error));
      this.#waiting.add(waiter);
      this.startQueued();
    });
    try {
      return await work();
    } finally {
      this.#running.splice(this.#running.indexOf(caller), 1);
      this.startQueued();
    }
  }

  /** Starts as many queued queries as the limits allow, oldest first. */
  startQueued(): void {
    const { maxRunning = MAX_RUNNING, isPaused } = this.options;
    for (const waiter of this.#waiting) {
      const { caller, start } = waiter;
      if (this.#running.length >= maxRunning) return;
      if (
        isPaused?.(caller) ||
        this.#running.filter((other) => other === caller).length >= MAX_RUNNING_PER_CALLER
      )
        continue;
      this.#waiting.delete(waiter);
      this.#running.push(caller);
      start();
    }
  }
}
