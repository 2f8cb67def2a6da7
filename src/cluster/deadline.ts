import { setMaxListeners } from 'node:events';

/**
 * The time limit of one request or watch, joined with its caller's signal. `AbortSignal.timeout` and
 * `AbortSignal.any` would hold every finished request in memory.
 */
export class Deadline {
  readonly #controller = new AbortController();
  /** Aborts when the time is up or the caller aborts, and never after `end`. */
  readonly signal: AbortSignal = this.#controller.signal;
  readonly #abort = (): void => this.#controller.abort();
  #startedAt = performance.now();
  #timer: NodeJS.Timeout;

  constructor(
    readonly timeoutMs: number,
    readonly callerSignal?: AbortSignal,
  ) {
    callerSignal?.throwIfAborted();
    // Any number of requests may share a caller's signal, and each retry listens to ours.
    setMaxListeners(0, this.signal, ...(callerSignal ? [callerSignal] : []));
    callerSignal?.addEventListener('abort', this.#abort);
    this.#timer = setTimeout(this.#abort, timeoutMs);
  }

  get elapsedMs(): number {
    return performance.now() - this.#startedAt;
  }

  /** Stops the clock while a person is being waited for. */
  async pauseDuring<Value>(wait: Promise<Value>): Promise<Value> {
    const { elapsedMs } = this;
    clearTimeout(this.#timer);
    try {
      return await wait;
    } finally {
      this.#startedAt = performance.now() - elapsedMs;
      if (!this.signal.aborted)
        this.#timer = setTimeout(this.#abort, Math.max(this.timeoutMs - elapsedMs, 1));
    }
  }

  dispose(): void {
    clearTimeout(this.#timer);
    this.callerSignal?.removeEventListener('abort', this.#abort);
  }
}

/** The result of work that may not heed the signal, or a rejection as soon as it aborts. */
export function unlessAborted<Value>(work: Promise<Value>, signal: AbortSignal): Promise<Value> {
  return new Promise((resolve, reject) => {
    const onAbort = (): void => reject(signal.reason as Error);
    if (signal.aborted) onAbort();
    signal.addEventListener('abort', onAbort);
    void work.then(resolve, reject).finally(() => signal.removeEventListener('abort', onAbort));
  });
}
