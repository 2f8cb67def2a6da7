import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { QueryTimeout } from '../../query/timeout.js';
import { StoreError, type Matches, type Selection } from '../store.js';
import type { ThreadReply, ThreadRequest } from './query-thread.js';

/** One thread to answer, and one more so that a second caller need not wait for its start. */
const KEPT_THREADS = 2;
const IDLE_TIMEOUT_MS = 30_000;
/** A thread's garbage is short-lived. V8 would let each one's young generation grow to 48 MiB. */
const RESOURCE_LIMITS = { maxYoungGenerationSizeMb: 6 };

/**
 * Runs each query of a SQLite file on a worker thread that it has to itself. A statement cannot be interrupted, and one
 * over large objects takes seconds. On the main thread it would hold up probes, revocations and every other caller.
 * There are as many threads as queries that run at once, so it is for the caller to limit those.
 */
export class QueryThreads {
  readonly #idle: Worker[] = [];
  readonly #idleTimer = setTimeout(() => this.#terminateIdle(KEPT_THREADS), IDLE_TIMEOUT_MS).unref();
  #isClosed = false;

  constructor(private readonly file: string) {
    this.#idle.push(this.#start());
  }

  /** It settles only once its thread is free again, which may be after the deadline. */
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

  /** Ends the idle threads now, and the others when their queries do. */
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
    // The query that it was answering reports the error. Unheard, it would end the process.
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

  /** The threads that were used last are kept, since their caches are warm. */
  #terminateIdle(kept: number): void {
    for (const worker of this.#idle.splice(0, Math.max(this.#idle.length - kept, 0))) void worker.terminate();
  }
}
