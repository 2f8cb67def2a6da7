import { setMaxListeners } from 'node:events';

/**
 * The timeout of one request or watch, combined with the caller's abort signal. `AbortSignal.timeout` and
 * `AbortSignal.any` are avoided because they would keep every finished request in memory.
 */
export class Deadline {
  readonly #controller = new AbortController();
  /** Aborts on timeout or when the caller's signal aborts, but never after `dispose`. */
  readonly signal: AbortSignal = this.#controller.signal;
  readonly #abort = (): void => this.#controller.abort();
  #startedAt = performance.now();
  #timer: NodeJS.Timeout;

  constructor(
    readonly timeoutMs: number,
    readonly callerSignal?: AbortSignal,
  ) {
    callerSignal?.throwIfAborted();
    // Lift the listener limit: any number of requests may share the caller's signal, and each retry listens to ours.
    setMaxListeners(0, this.signal, ...(callerSignal ? [callerSignal] : []));
    callerSignal?.addEventListener('abort', this.#abort);
    this.#timer = setTimeout(this.#abort, timeoutMs);
  }

  get elapsedMs(): number {
    return performance.now() - this.#startedAt;
  }

  /** Pauses the timeout until `wait` settles. It is used while waiting for a person, as in an interactive login. */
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

/** Settles like `work`, but rejects as soon as the signal aborts, even if the work itself ignores the signal. */
export function unlessAborted<Value>(work: Promise<Value>, signal: AbortSignal): Promise<Value> {
  return new Promise((resolve, reject) => {
    const onAbort = (): void => reject(signal.reason as Error);
    if (signal.aborted) onAbort();
    signal.addEventListener('abort', onAbort);
    void work.then(resolve, reject).finally(() => signal.removeEventListener('abort', onAbort));
  });
}
