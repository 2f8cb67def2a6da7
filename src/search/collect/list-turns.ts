import { unlessAborted } from '../../cluster/deadline.js';

/** Each is up to 4 MiB of JSON, and several times that once parsed. */
const MAX_PAGES = 3;
/** A cluster that takes longer over a page loses its turn, so that it delays no other. */
const [PATIENCE_MS, PATIENCE_WITH_PAGE_MS] = [1000, 5000];

/** Bounds how many pages of all lists are in memory, however many clusters list at once. */
export class ListTurns {
  /** The lists that have just asked for a page, or are storing one. */
  readonly #busy = new Map<object, NodeJS.Timeout | undefined>();
  #waiting: { list: object; start: () => void; signal: AbortSignal }[] = [];

  /** Waits until a list may ask for a page. One that is under way goes before new ones, since its snapshot expires. */
  take(list: object, isUnderWay: boolean, signal: AbortSignal): Promise<void> {
    const started = new Promise<void>((start) =>
      this.#waiting[isUnderWay ? 'unshift' : 'push']({ list, start, signal }),
    );
    this.end(list);
    return unlessAborted(started, signal);
  }

  /** A page has come, and counts while its cluster is asked about it, even if its turn was lost. */
  keep(list: object): void {
    this.#lend(list, PATIENCE_WITH_PAGE_MS);
  }

  /** A page counts for as long as it is being stored. */
  async keepDuring(list: object, storing: Promise<void>): Promise<void> {
    clearTimeout(this.#busy.get(list));
    this.#busy.set(list, undefined);
    await storing.finally(() => this.#lend(list));
  }

  /** The list needs its turn no more. */
  end(list: object): void {
    clearTimeout(this.#busy.get(list));
    this.#busy.delete(list);
    this.#waiting = this.#waiting.filter(({ signal }) => !signal.aborted);
    for (const next of this.#waiting.splice(0, Math.max(MAX_PAGES - this.#busy.size, 0))) {
      this.#lend(next.list);
      next.start();
    }
  }

  #lend(list: object, ms = PATIENCE_MS): void {
    clearTimeout(this.#busy.get(list));
    this.#busy.set(list, setTimeout(() => this.end(list), ms).unref());
  }
}
