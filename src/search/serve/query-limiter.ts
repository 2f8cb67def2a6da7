import { ReportedError } from '../../base/errors.js';

/** A caller has as many queries waiting, or as many answers unread, as they may. */
export class TooManyQueries extends ReportedError {
  override name = 'TooManyQueries';
}

/** Each holds at most a page in memory, and a thread or a connection to PostgreSQL. */
const MAX_RUNNING = 8;
const MAX_RUNNING_PER_CALLER = 2;
const MAX_WAITING_PER_CALLER = 64;

interface LimiterOptions {
  maxRunning?: number;
  /** While it says so, none of a caller's queries starts. Call `startWaiting` when that may have changed. */
  isPaused?: (caller: string) => boolean;
}

/** Lets a few queries run at once, and fewer of one caller, so that nobody can take all the turns. */
export class QueryLimiter {
  readonly #running: string[] = [];
  readonly #waiting = new Set<{ caller: string; start: () => void }>();

  constructor(private readonly options: LimiterOptions = {}) {}

  /** The signal ends the wait for a turn. Work that has started keeps its turn until it ends. */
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

  /** Starts the waiting queries that there is room for, in the order in which they came. */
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
