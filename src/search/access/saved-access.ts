import { sharedTask } from '../../base/shared-task.js';
import type { Note, StoreWriter } from '../store/store.js';
import type { ClusterAccess, Feed } from './cluster-access.js';

// The last known RBAC is stored, so that any replica can answer for any cluster, a restarted index can answer at once, and
// it knows whom to tell of an outage.

type Times = Record<string, number>;
const TIMES = 'access';
const factsNote = (feed: string): string => `access/${feed}`;

function feedsOf(access: ClusterAccess): [string, Feed<unknown>][] {
  return Object.entries(access.feeds);
}

/** Takes one of a cluster's notes into its RBAC. A note of something else changes nothing. */
export function restoreAccess(access: ClusterAccess, { name, text }: Note): void {
  for (const [feedName, feed] of feedsOf(access))
    if (name === TIMES) feed.confirmedAt = (JSON.parse(text) as Times)[feedName] ?? 0;
    else if (name === factsNote(feedName)) feed.replace(JSON.parse(text) as [string, unknown][]);
}

/** Stores one cluster's RBAC, which is as stored when this is made. */
export class AccessSaver {
  readonly #saved: Map<string, number>;

  /** Stores the facts that have changed. The times go last, so that none vouches for older facts. */
  readonly save = sharedTask(() => this.#save(), 0);

  constructor(
    private readonly store: StoreWriter,
    private readonly cluster: string,
    private readonly access: ClusterAccess,
  ) {
    this.#saved = new Map(feedsOf(access).map(([name, { revision }]) => [name, revision]));
  }

  get isBehind(): boolean {
    return feedsOf(this.access).some(([name, { revision }]) => this.#saved.get(name) !== revision);
  }

  async #save(): Promise<void> {
    const { store, cluster, access } = this;
    const times: Times = Object.fromEntries(
      feedsOf(access).map(([name, { confirmedAt }]) => [name, confirmedAt]),
    );
    for (const [name, { revision, facts }] of feedsOf(access)) {
      if (this.#saved.get(name) !== revision)
        await store.saveNote(cluster, factsNote(name), JSON.stringify([...facts]));
      this.#saved.set(name, revision);
    }
    await store.saveNote(cluster, TIMES, JSON.stringify(times));
  }
}
