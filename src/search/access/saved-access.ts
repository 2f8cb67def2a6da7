import { sharedTask } from '../../base/shared-task.js';
import type { Note, StoreWriter } from '../store/store.js';
import type { ClusterAccess } from './cluster-access.js';
import type { Feed } from './feed.js';

// The last known RBAC is stored, so that any replica can answer for any cluster, a restarted index can answer at once, and
// it knows whom to tell of an outage.

type Times = Record<string, number>;
const TIMES = 'access';
/** A feed is stored whole, so a burst of changes is stored in a few writes. */
const SAVE_GAP_MS = 100;
const factsNote = (feed: string): string => `access/${feed}`;

function feedsOf(access: ClusterAccess): [string, Feed<unknown>][] {
  return Object.entries(access.feeds);
}

/** Takes one of a cluster's notes into its RBAC. A note of something else changes nothing. */
export function restoreAccess(access: ClusterAccess, { name, text }: Note): void {
  for (const [feedName, feed] of feedsOf(access))
    if (name === TIMES) feed.confirmedAt = (JSON.parse(text) as Times)[feedName] ?? 0;
    else if (name === factsNote(feedName)) feed.restore(JSON.parse(text) as [string, unknown][]);
}

/**
 * For a collector that does not follow RBAC. It gives a function that stores a cluster's RBAC as unconfirmed, once. An
 * index that is served later would else apply that RBAC to objects that are newer than it.
 */
export function accessInvalidator(
  store: StoreWriter,
  cluster: string,
  notes: readonly Note[],
): () => Promise<void> {
  let isConfirmed = notes.some((note) => note.cluster === cluster && note.name === TIMES);
  return async () => {
    if (isConfirmed) await store.saveNote(cluster, TIMES, '{}');
    isConfirmed = false;
  };
}

/** Stores one cluster's RBAC, which is as stored when this is made. */
export class AccessSaver {
  readonly #saved: Map<string, number>;

  /** Stores the facts that have changed. The times go last, so that none vouches for older facts. */
  readonly save = sharedTask(() => this.#save(), SAVE_GAP_MS);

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

  /** Resolves once every revocation that has been heard of is stored. */
  async saveRevocations(): Promise<void> {
    const isUnsaved = ([name, feed]: [string, Feed<unknown>]): boolean =>
      feed.revokingRevision > (this.#saved.get(name) ?? 0);
    if (feedsOf(this.access).some(isUnsaved)) await this.save();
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
