import { coalesceCalls } from '../../base/coalesce-calls.js';
import { ClusterAccess } from '../access/cluster-access.js';
import { restoreAccess } from '../access/saved-access.js';
import { CLUSTER_UID_KEY } from '../collect/cluster-verifier.js';
import type { IndexState } from '../collect/collection-runner.js';
import type { SharedStore } from '../store/store.js';

/** The name of the note that says that a cluster has had its first pass. */
export const FIRST_PASS_DONE_KEY = 'tried';

/** What the notes of one cluster say. */
interface CachedMetadata {
  access: ClusterAccess;
  clusterUid?: string;
  isFirstPassDone?: boolean;
}

/** What all replicas have stored of their clusters, but for the objects. Only the notes that have changed are read again. */
export class MetadataCache {
  readonly #clusters = new Map<string, CachedMetadata>();
  #revisions: string[] = [];

  /** Gives a state that is no older than the call. */
  readonly refresh = coalesceCalls(() => this.#read(), 0);

  constructor(private readonly store: SharedStore) {}

  /** As of the last refresh. */
  get(cluster: string): Readonly<CachedMetadata> | undefined {
    return this.#clusters.get(cluster);
  }

  async #read(): Promise<IndexState> {
    const [sources, records] = await Promise.all([
      this.store.sources(),
      this.store.metadataWithRevisions(this.#revisions),
    ]);
    // A cluster's notes go all at once, and a later cluster of that name must get nothing of its RBAC.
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
