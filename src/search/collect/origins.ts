import type { Named } from '../../cluster/resolve-resource.js';
import { sourceId, type Origin, type SourceKey, type StoreWriter } from '../store/store.js';
import { mayStandFor } from './locate.js';

/** The state of every source. Memory has the truth and the store follows when it can, so a full disk hides no outage. */
export class Origins {
  readonly #all: Map<string, Origin>;
  readonly #unsaved = new Set<string>();

  constructor(
    private readonly store: StoreWriter,
    stored: readonly Origin[],
  ) {
    this.#all = new Map(stored.map((origin) => [sourceId(origin), origin]));
  }

  get all(): Origin[] {
    return [...this.#all.values()];
  }

  get(key: SourceKey): Origin | undefined {
    return this.#all.get(sourceId(key));
  }

  /** The source that a word stood for in a cluster, if only one fits. */
  named(cluster: string, word: string): Origin | undefined {
    const fitting = this.all.filter(
      (origin) => origin.cluster === cluster && origin.served && mayStandFor(word, origin.served),
    );
    return fitting.length === 1 ? fitting[0] : fitting.find(({ served }) => served?.group === '');
  }

  /** The sources of a cluster that are still only a word, and have turned out to mean a resource. */
  wordsFor(cluster: string, resource: Named): Origin[] {
    return this.all.filter(
      (origin) => origin.cluster === cluster && !origin.served && mayStandFor(origin.resource, resource),
    );
  }

  /** Changes a source, or adds it. */
  update(key: SourceKey, changes: Partial<Origin>): Origin {
    const origin = {
      isWatched: false,
      ...this.get(key),
      ...changes,
      cluster: key.cluster,
      resource: key.resource,
    };
    this.#all.set(sourceId(key), origin);
    this.#unsaved.add(sourceId(key));
    return origin;
  }

  /** Stores one source, or all that have changed. What fails is tried again by the next call. */
  async save(only?: SourceKey): Promise<void> {
    for (const key of only ? [sourceId(only)] : [...this.#unsaved]) {
      const origin = this.#all.get(key);
      if (origin && this.#unsaved.has(key)) await this.store.saveOrigin(origin);
      if (this.#all.get(key) === origin) this.#unsaved.delete(key);
    }
  }

  /** Removes a source's live rows, and the source itself once it has no deleted ones left. */
  async drop(key: SourceKey): Promise<void> {
    const origin = this.get(key);
    if (!origin) return;
    this.#all.delete(sourceId(key));
    let isGone = false;
    try {
      isGone = await this.store.drop(key);
    } finally {
      if (!isGone && !this.get(key)) this.#all.set(sourceId(key), origin);
    }
  }
}

/** The changes that mark a source as no longer collected. Its expiry is fixed the first time, and is at once if it never had rows. */
export function abandoned(origin: Origin | undefined, retainMs: number): Partial<Origin> {
  return {
    isWatched: false,
    stale: { since: origin?.confirmedAt ?? Date.now(), reason: 'it is no longer collected' },
    expiresAt: origin?.expiresAt ?? Date.now() + (origin?.served ? retainMs : 0),
  };
}
