import { unlessAborted } from '../../cluster/deadline.js';

/** Each is up to 4 MiB of JSON, and several times that once parsed. */
const MAX_PAGES = 3;
/** A cluster that takes longer over a page loses its turn, so that it delays no other. */
const [PERMIT_TIMEOUT_MS, PERMIT_WITH_PAGE_TIMEOUT_MS] = [1000, 5000];

/** Bounds how many pages of all lists are in memory, however many clusters list at once. */
export class PageSemaphore {
  /** The lists that have just asked for a page, or are storing one. */
  readonly #holders = new Map<object, NodeJS.Timeout | undefined>();
  #waiting: { list: object; start: () => void; signal: AbortSignal }[] = [];

  /** Waits until a list may ask for a page. One that is under way goes before new ones, since its snapshot expires. */
  acquire(list: object, isUnderWay: boolean, signal: AbortSignal): Promise<void> {
    const started = new Promise<void>((start) =>
      this.#waiting[isUnderWay ? 'unshift' : 'push']({ list, start, signal }),
    );
    this.release(list);
    return unlessAborted(started, signal);
  }

  /** A page has come, and counts while its cluster is asked about it, even if its turn was lost. */
  extend(list: object): void {
    this.#lease(list, PERMIT_WITH_PAGE_TIMEOUT_MS);
  }

  /** A page counts for as long as it is being stored. */
  async holdDuring(list: object, storing: Promise<void>): Promise<void> {
    clearTimeout(this.#holders.get(list));
    this.#holders.set(list, undefined);
    await storing.finally(() => this.#lease(list));
  }

  /** The list needs its turn no more. */
  release(list: object): void {
    clearTimeout(this.#holders.get(list));
    this.#holders.delete(list);
    this.#waiting = this.#waiting.filter(({ signal }) => !signal.aborted);
    for (const next of this.#waiting.splice(0, Math.max(MAX_PAGES - this.#holders.size, 0))) {
      this.#lease(next.list);
      next.start();
    }
  }

  #lease(list: object, ms = PERMIT_TIMEOUT_MS): void {
    clearTimeout(this.#holders.get(list));
    this.#holders.set(list, setTimeout(() => this.release(list), ms).unref());
  }
}
