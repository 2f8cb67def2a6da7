import { coalesceCalls } from '../../base/coalesce-calls.js';
import { ClusterAccess } from '../access/cluster-access.js';
import { restoreAccess } from '../access/saved-access.js';
import { CLUSTER_UID_KEY } from '../collect/cluster-verifier.js';
import type { IndexState } from '../collect/collection-runner.js';
import type { SharedStore } from '../store/store.js';

/** The key of the metadata record that marks a cluster's first pass as done. It is stored as `tried`. */
export const FIRST_PASS_DONE_KEY = 'tried';

/** The parsed metadata records of one cluster. */
interface CachedMetadata {
  access: ClusterAccess;
  clusterUid?: string;
  isFirstPassDone?: boolean;
}

/**
 * Caches the metadata that all replicas have stored: each cluster's RBAC, UID and first-pass marker. A refresh fetches
 * the text of only those records that have changed.
 */
export class MetadataCache {
  readonly #clusters = new Map<string, CachedMetadata>();
  #revisions: string[] = [];

  /** Rereads the database, and returns a state that is at least as recent as the call. */
  readonly refresh = coalesceCalls(() => this.#read(), 0);

  constructor(private readonly store: SharedStore) {}

  /** Returns a cluster's metadata as of the last refresh, or `undefined` if it had no records. */
  get(cluster: string): Readonly<CachedMetadata> | undefined {
    return this.#clusters.get(cluster);
  }

  async #read(): Promise<IndexState> {
    const [sources, records] = await Promise.all([
      this.store.sources(),
      this.store.metadataWithRevisions(this.#revisions),
    ]);
    // A null `text` marks an unchanged record. A cluster's records are deleted together, so a cluster with no unchanged
    // record is evicted: a later cluster of the same name must not inherit its RBAC.
    const unchanged = new Set(records.flatMap(({ cluster, text }) => (text === null ? [cluster] : [])));
    for (const cluster of this.#clusters.keys()) if (!unchanged.has(cluster)) this.#clusters.delete(cluster);
    for (const { cluster, name, text } of records) {
      if (text === null) continue;
      const cached = this.#clusters.get(cluster) ?? { access: new ClusterAccess() };
      this.#clusters.set(cluster, cached);
      if (name === CLUSTER_UID_KEY) cached.clusterUid = text;
      else if (name === FIRST_PASS_DONE_KEY) cached.isFirstPassDone = true;
      else restoreAccess(cached.access, { cluster, name, text });
    }
    this.#revisions = records.map(({ stamp }) => stamp);
    return { sources, accessOf: (cluster) => this.#clusters.get(cluster)?.access };
  }
}
