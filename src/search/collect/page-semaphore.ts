import { unlessAborted } from '../../cluster/deadline.js';

/** Each page is up to 4 MiB of JSON, and several times that once parsed. */
const MAX_PAGES = 3;
/**
 * How long a list keeps its permit while it waits for a page, and once the page has arrived. A slow cluster then loses
 * the permit, so it delays the others by five seconds at most.
 */
const [PERMIT_TIMEOUT_MS, PERMIT_WITH_PAGE_TIMEOUT_MS] = [1000, 5000];

/** Limits how many list pages are in memory, however many clusters are being listed at once. */
export class PageSemaphore {
  /** The lists that hold a permit, each with its expiry timer. There is no timer while a page is being stored. */
  readonly #holders = new Map<object, NodeJS.Timeout | undefined>();
  #waiting: { list: object; start: () => void; signal: AbortSignal }[] = [];

  /**
   * Releases the list's permit, and waits for a new one to request a page. A list in progress goes ahead of new lists,
   * because its continue token expires.
   */
  acquire(list: object, isUnderWay: boolean, signal: AbortSignal): Promise<void> {
    const started = new Promise<void>((start) =>
      this.#waiting[isUnderWay ? 'unshift' : 'push']({ list, start, signal }),
    );
    this.release(list);
    return unlessAborted(started, signal);
  }

  /**
   * Renews the permit when a page arrives, even if it had expired, since the page stays in memory while its cluster and
   * namespaces are checked.
   */
  extend(list: object): void {
    this.#lease(list, PERMIT_WITH_PAGE_TIMEOUT_MS);
  }

  /** Holds the permit, with no timeout, until the page is stored. */
  async holdDuring(list: object, storing: Promise<void>): Promise<void> {
    clearTimeout(this.#holders.get(list));
    this.#holders.set(list, undefined);
    await storing.finally(() => this.#lease(list));
  }

  /** Releases the list's permit, if it has one, and gives the free permits to waiting lists. */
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
