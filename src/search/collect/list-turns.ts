import { unlessAborted } from '../../cluster/deadline.js';

/** Each is up to 4 MiB of JSON, and several times that once parsed. */
const MAX_PAGES = 3;
/** A cluster that takes longer over a page gives up its turn, so that it delays no other. */
const PATIENCE_MS = 1000;

/** Bounds how many pages of all lists are in memory, however many clusters list at once. */
export class ListTurns {
  /** The lists that have just asked for a page, or are storing one. */
  readonly #busy = new Map<object, NodeJS.Timeout | undefined>();
  #waiting: { list: object; start: () => void; signal: AbortSignal }[] = [];

  /** Waits until a list may ask for its first page. */
  begin(list: object, signal: AbortSignal): Promise<void> {
    return this.#wait(list, signal, 'push');
  }

  /**
   * Stores a page that has come, and unless it is the last, waits until the next may be asked for. A list that is under
   * way goes before new ones, since its snapshot expires.
   */
  async store(list: object, work: () => Promise<void>, isLast: boolean, signal: AbortSignal): Promise<void> {
    clearTimeout(this.#busy.get(list));
    this.#busy.set(list, undefined);
    await work().catch((error: unknown) => {
      this.end(list);
      throw error;
    });
    if (isLast) this.end(list);
    else await this.#wait(list, signal, 'unshift');
  }

  /** The list needs its turn no more. */
  end(list: object): void {
    clearTimeout(this.#busy.get(list));
    this.#busy.delete(list);
    this.#waiting = this.#waiting.filter(({ signal }) => !signal.aborted);
    for (const next of this.#waiting.splice(0, Math.max(MAX_PAGES - this.#busy.size, 0))) {
      this.#busy.set(next.list, setTimeout(() => this.end(next.list), PATIENCE_MS).unref());
      next.start();
    }
  }

  #wait(list: object, signal: AbortSignal, place: 'push' | 'unshift'): Promise<void> {
    const started = new Promise<void>((start) => this.#waiting[place]({ list, start, signal }));
    this.end(list);
    return unlessAborted(started, signal);
  }
}
