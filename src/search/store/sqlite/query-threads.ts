import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { QueryTimeout } from '../../query/timeout.js';
import { StoreError, type Matches, type Selection } from '../store.js';
import type { ThreadReply, ThreadRequest } from './query-thread.js';

/** Idle threads to keep: one for a query, and a spare so that a second caller need not wait for a thread to start. */
const KEPT_THREADS = 2;
const IDLE_TIMEOUT_MS = 30_000;
/** A query's garbage is short-lived. By default, V8 would let each thread's young generation grow to 48 MiB. */
const RESOURCE_LIMITS = { maxYoungGenerationSizeMb: 6 };

/**
 * Runs each SQLite query on its own worker thread. A statement cannot be interrupted and can take seconds on large
 * objects, so on the main thread it would delay health probes, RBAC revocations and all other callers. The pool grows
 * with the number of concurrent queries, so the caller must limit that number.
 */
export class QueryThreads {
  readonly #idle: Worker[] = [];
  readonly #idleTimer = setTimeout(() => this.#terminateIdle(KEPT_THREADS), IDLE_TIMEOUT_MS).unref();
  #isClosed = false;

  constructor(private readonly file: string) {
    this.#idle.push(this.#start());
  }

  /** Runs a query on a worker thread. Settles only once the thread is free again, which may be after the deadline. */
  async find({ deadline, signal, ...selection }: Selection): Promise<Matches> {
    signal?.throwIfAborted();
    const worker = this.#idle.pop() ?? this.#start();
    if (this.#idle.length === 0) this.#idle.push(this.#start());
    const send = (request: ThreadRequest): void => worker.postMessage(request);
    const abort = (): void => send('abort');
    signal?.addEventListener('abort', abort);
    send({ selection, leftMs: deadline - performance.now() });
    const [reply] = (await once(worker, 'message').finally(() =>
      signal?.removeEventListener('abort', abort),
    )) as [ThreadReply];
    this.#release(worker);
    if ('matches' in reply) return reply.matches;
    signal?.throwIfAborted();
    const { name, message } = reply.error;
    if (name === 'QueryTimeout') throw new QueryTimeout();
    throw ['StoreError', 'InputError'].includes(name)
      ? new StoreError(message)
      : Object.assign(new Error(), reply.error);
  }

  /** Terminates the idle threads at once, and the busy ones when their queries finish. */
  async close(): Promise<void> {
    this.#isClosed = true;
    clearTimeout(this.#idleTimer);
    await Promise.all(this.#idle.splice(0).map((worker) => worker.terminate()));
  }

  #start(): Worker {
    const worker = new Worker(new URL('./query-thread.js', import.meta.url), {
      workerData: this.file,
      resourceLimits: RESOURCE_LIMITS,
    });
    // The running query, if any, reports a worker's error. Without a listener, the error would crash the process.
    return worker.on(
      'error',
      () => this.#idle.includes(worker) && this.#idle.splice(this.#idle.indexOf(worker), 1),
    );
  }

  #release(worker: Worker): void {
    this.#idle.push(worker);
    if (this.#isClosed) this.#terminateIdle(0);
    else if (this.#idle.length > KEPT_THREADS) this.#idleTimer.refresh();
  }

  /** Terminates all idle threads but the `kept` most recently used, whose caches are warm. */
  #terminateIdle(kept: number): void {
    for (const worker of this.#idle.splice(0, Math.max(this.#idle.length - kept, 0))) void worker.terminate();
  }
}
