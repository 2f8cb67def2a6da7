import { coalesceCalls } from '../../base/coalesce-calls.js';
import type { ClusterMetadata, StoreWriter } from '../store/store.js';
import type { ClusterAccess } from './cluster-access.js';
import type { RbacCache } from './rbac-cache.js';

// Saves and restores a snapshot of each cluster's RBAC. With it, any replica can answer for any cluster, a restarted
// index can answer at once, and the index knows which callers may be told of a cluster's outage.

type ConfirmedTimes = Record<string, number>;
/** The key of the metadata record that holds each RBAC cache's `confirmedAt`. It is stored as `access`. */
const CONFIRMED_TIMES_KEY = 'access';
/** Each RBAC cache is saved whole, so this interval batches a burst of changes into a few writes. */
const MIN_SAVE_INTERVAL_MS = 100;
const itemsKeyOf = (cacheName: string): string => `access/${cacheName}`;

function cachesOf(access: ClusterAccess): [string, RbacCache<unknown>][] {
  return Object.entries(access.caches);
}

/** Loads one of a cluster's metadata records into its RBAC caches. Records that are not about RBAC are ignored. */
export function restoreAccess(access: ClusterAccess, { name, text }: ClusterMetadata): void {
  for (const [cacheName, cache] of cachesOf(access))
    if (name === CONFIRMED_TIMES_KEY)
      cache.confirmedAt = (JSON.parse(text) as ConfirmedTimes)[cacheName] ?? 0;
    else if (name === itemsKeyOf(cacheName)) cache.restore(JSON.parse(text) as [string, unknown][]);
}

/**
 * Returns a function that marks a cluster's stored RBAC as unconfirmed, once. A collector that does not watch RBAC
 * calls it before storing objects. Otherwise an index served later would apply the old RBAC to newer objects.
 */
export function accessInvalidator(
  store: StoreWriter,
  cluster: string,
  records: readonly ClusterMetadata[],
): () => Promise<void> {
  let isConfirmed = records.some(
    (record) => record.cluster === cluster && record.name === CONFIRMED_TIMES_KEY,
  );
  return async () => {
    if (isConfirmed) await store.saveMetadata(cluster, CONFIRMED_TIMES_KEY, '{}');
    isConfirmed = false;
  };
}

/** Saves one cluster's RBAC caches. At construction, they must match what is stored. */
export class AccessSaver {
  readonly #saved: Map<string, number>;
  #savedTimes: string;

  /**
   * Saves the caches that have changed. The confirmation times are written last, so that a new time is never stored
   * beside older items.
   */
  readonly save = coalesceCalls(() => this.#save(), MIN_SAVE_INTERVAL_MS);

  constructor(
    private readonly store: StoreWriter,
    private readonly cluster: string,
    private readonly access: ClusterAccess,
  ) {
    this.#saved = new Map(cachesOf(access).map(([name, { revision }]) => [name, revision]));
    this.#savedTimes = this.#times();
  }

  /** The times count too: a list that ends during a save can have its items stored, but not yet its time. */
  get hasUnsavedChanges(): boolean {
    return (
      this.#savedTimes !== this.#times() ||
      cachesOf(this.access).some(([name, { revision }]) => this.#saved.get(name) !== revision)
    );
  }

  /** Resolves once every revocation seen so far is stored. */
  async saveRevocations(): Promise<void> {
    const isUnsaved = ([name, cache]: [string, RbacCache<unknown>]): boolean =>
      cache.revokingRevision > (this.#saved.get(name) ?? 0);
    if (cachesOf(this.access).some(isUnsaved)) await this.save();
  }

  async #save(): Promise<void> {
    const { store, cluster, access } = this;
    const times = this.#times();
    for (const [name, { revision, items }] of cachesOf(access)) {
      if (this.#saved.get(name) !== revision)
        await store.saveMetadata(cluster, itemsKeyOf(name), JSON.stringify([...items]));
      this.#saved.set(name, revision);
    }
    await store.saveMetadata(cluster, CONFIRMED_TIMES_KEY, times);
    this.#savedTimes = times;
  }

  #times(): string {
    const times: ConfirmedTimes = Object.fromEntries(
      cachesOf(this.access).map(([name, { confirmedAt }]) => [name, confirmedAt]),
    );
    return JSON.stringify(times);
  }
}
