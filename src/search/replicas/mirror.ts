import { sharedTask } from '../../base/shared-task.js';
import { ClusterAccess } from '../access/cluster-access.js';
import { restoreAccess } from '../access/saved-access.js';
import { PIN } from '../collect/cluster-link.js';
import type { Knowledge } from '../collect/collecting.js';
import type { SharedStore } from '../store/store.js';

/** The name of the note that says that a cluster has had its first pass. */
export const TRIED = 'tried';

/** What the notes of one cluster say. */
interface Noted {
  access: ClusterAccess;
  pin?: string;
  hasTried?: boolean;
}

/** What all replicas have stored of their clusters, but for the objects. Only the notes that have changed are read again. */
export class Mirror {
  readonly #clusters = new Map<string, Noted>();
  #stamps: string[] = [];

  /** Gives a state that is no older than the call. */
  readonly refresh = sharedTask(() => this.#read(), 0);

  constructor(private readonly store: SharedStore) {}

  /** As of the last refresh. */
  get(cluster: string): Readonly<Noted> | undefined {
    return this.#clusters.get(cluster);
  }

  async #read(): Promise<Knowledge> {
    const [origins, notes] = await Promise.all([this.store.origins(), this.store.stampedNotes(this.#stamps)]);
    // A cluster's notes go all at once, and a later cluster of that name must get nothing of its RBAC.
    const unchanged = new Set(notes.flatMap(({ cluster, text }) => (text === null ? [cluster] : [])));
    for (const cluster of this.#clusters.keys()) if (!unchanged.has(cluster)) this.#clusters.delete(cluster);
    for (const { cluster, name, text } of notes) {
      if (text === null) continue;
      const noted = this.#clusters.get(cluster) ?? { access: new ClusterAccess() };
      this.#clusters.set(cluster, noted);
      if (name === PIN) noted.pin = text;
      else if (name === TRIED) noted.hasTried = true;
      else restoreAccess(noted.access, { cluster, name, text });
    }
    this.#stamps = notes.map(({ stamp }) => stamp);
    return { origins, accessOf: (cluster) => this.#clusters.get(cluster)?.access };
  }
}
