import { coalesceCalls } from '../../base/coalesce-calls.js';
import type { ClusterMetadata, StoreWriter } from '../store/store.js';
import type { ClusterAccess } from './cluster-access.js';
import type { RbacCache } from './rbac-cache.js';

// The last known RBAC is stored, so that any replica can answer for any cluster, a restarted index can answer at once, and
// it knows whom to tell of an outage.

type ConfirmedTimes = Record<string, number>;
const CONFIRMED_TIMES_KEY = 'access';
/** A feed is stored whole, so a burst of changes is stored in a few writes. */
const MIN_SAVE_INTERVAL_MS = 100;
const itemsKeyOf = (cacheName: string): string => `access/${cacheName}`;

function cachesOf(access: ClusterAccess): [string, RbacCache<unknown>][] {
  return Object.entries(access.caches);
}

/** Takes one of a cluster's notes into its RBAC. A note of something else changes nothing. */
export function restoreAccess(access: ClusterAccess, { name, text }: ClusterMetadata): void {
  for (const [cacheName, cache] of cachesOf(access))
    if (name === CONFIRMED_TIMES_KEY)
      cache.confirmedAt = (JSON.parse(text) as ConfirmedTimes)[cacheName] ?? 0;
    else if (name === itemsKeyOf(cacheName)) cache.restore(JSON.parse(text) as [string, unknown][]);
}

/**
 * For a collector that does not follow RBAC. It gives a function that stores a cluster's RBAC as unconfirmed, once. An
 * index that is served later would else apply that RBAC to objects that are newer than it.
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

/** Stores one cluster's RBAC, which is as stored when this is made. */
export class AccessSaver {
  readonly #saved: Map<string, number>;

  /** Stores the facts that have changed. The times go last, so that none vouches for older facts. */
  readonly save = coalesceCalls(() => this.#save(), MIN_SAVE_INTERVAL_MS);

  constructor(
    private readonly store: StoreWriter,
    private readonly cluster: string,
    private readonly access: ClusterAccess,
  ) {
    this.#saved = new Map(cachesOf(access).map(([name, { revision }]) => [name, revision]));
  }

  get hasUnsavedChanges(): boolean {
    return cachesOf(this.access).some(([name, { revision }]) => this.#saved.get(name) !== revision);
  }

  /** Resolves once every revocation that has been heard of is stored. */
  async saveRevocations(): Promise<void> {
    const isUnsaved = ([name, cache]: [string, RbacCache<unknown>]): boolean =>
      cache.revokingRevision > (this.#saved.get(name) ?? 0);
    if (cachesOf(this.access).some(isUnsaved)) await this.save();
  }

  async #save(): Promise<void> {
    const { store, cluster, access } = this;
    const times: ConfirmedTimes = Object.fromEntries(
      cachesOf(access).map(([name, { confirmedAt }]) => [name, confirmedAt]),
    );
    for (const [name, { revision, items }] of cachesOf(access)) {
      if (this.#saved.get(name) !== revision)
        await store.saveMetadata(cluster, itemsKeyOf(name), JSON.stringify([...items]));
      this.#saved.set(name, revision);
    }
    await store.saveMetadata(cluster, CONFIRMED_TIMES_KEY, JSON.stringify(times));
  }
}
