import type { ResourceNames } from '../../cluster/resolve-resource.js';
import { sourceId, type SourceStatus, type SourceKey, type StoreWriter } from '../store/store.js';
import { mayReferTo } from './locate-resource.js';

/** The state of every source. Memory has the truth and the store follows when it can, so a full disk hides no outage. */
export class SourceStatusCache {
  readonly #all: Map<string, SourceStatus>;
  readonly #unsaved = new Set<string>();

  constructor(
    private readonly store: StoreWriter,
    stored: readonly SourceStatus[],
  ) {
    this.#all = new Map(stored.map((source) => [sourceId(source), source]));
  }

  get all(): SourceStatus[] {
    return [...this.#all.values()];
  }

  get(key: SourceKey): SourceStatus | undefined {
    return this.#all.get(sourceId(key));
  }

  /** The source that a word stood for in a cluster, if only one fits. */
  findByResourceArg(cluster: string, resourceArg: string): SourceStatus | undefined {
    const matching = this.all.filter(
      (source) => source.cluster === cluster && source.served && mayReferTo(resourceArg, source.served),
    );
    return matching.length === 1 ? matching[0] : matching.find(({ served }) => served?.group === '');
  }

  /** The sources of a cluster that are still only a word, and have turned out to mean a resource. */
  unresolvedFor(cluster: string, resource: ResourceNames): SourceStatus[] {
    return this.all.filter(
      (source) => source.cluster === cluster && !source.served && mayReferTo(source.resource, resource),
    );
  }

  /** Changes a source, or adds it. */
  update(key: SourceKey, changes: Partial<SourceStatus>): SourceStatus {
    const source = {
      isWatched: false,
      ...this.get(key),
      ...changes,
      cluster: key.cluster,
      resource: key.resource,
    };
    this.#all.set(sourceId(key), source);
    this.#unsaved.add(sourceId(key));
    return source;
  }

  /** Stores one source, or all that have changed. What fails is tried again by the next call. */
  async save(only?: SourceKey): Promise<void> {
    for (const key of only ? [sourceId(only)] : [...this.#unsaved]) {
      const source = this.#all.get(key);
      if (source && this.#unsaved.has(key)) await this.store.saveSource(source);
      if (this.#all.get(key) === source) this.#unsaved.delete(key);
    }
  }

  /** Removes a source's live rows, and the source itself once it has no deleted ones left. */
  async drop(key: SourceKey): Promise<void> {
    const source = this.get(key);
    if (!source) return;
    this.#all.delete(sourceId(key));
    let isGone = false;
    try {
      isGone = await this.store.drop(key);
    } finally {
      if (!isGone && !this.get(key)) this.#all.set(sourceId(key), source);
    }
  }
}

/** The changes that mark a source as no longer collected. Its expiry is fixed the first time, and is at once if it never had rows. */
export function abandonedStatusOf(source: SourceStatus | undefined, retainMs: number): Partial<SourceStatus> {
  return {
    isWatched: false,
    stale: { since: source?.confirmedAt ?? Date.now(), reason: 'it is no longer collected' },
    expiresAt: source?.expiresAt ?? Date.now() + (source?.served ? retainMs : 0),
  };
}
