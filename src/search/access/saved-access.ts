import type { Store } from '../store/store.js';
import { ClusterAccess, type Feed } from './cluster-access.js';

// The last known RBAC is stored, so that a restarted index can answer at once, and knows whom to tell of an outage.

type Times = Record<string, number>;
const TIMES = 'access';
const factsNote = (feed: string): string => `access/${feed}`;

function feedsOf(access: ClusterAccess): [string, Feed<unknown>][] {
  return Object.entries(access.feeds);
}

/** What was stored for each cluster. */
export function restoreAccess(notes: Awaited<ReturnType<Store['notes']>>): Map<string, ClusterAccess> {
  const restored = new Map<string, ClusterAccess>();
  const texts = new Map(notes.map(({ cluster, name, text }) => [`${name} ${cluster}`, text]));
  for (const { cluster, text } of notes.filter(({ name }) => name === TIMES)) {
    const access = new ClusterAccess();
    for (const [name, feed] of feedsOf(access)) {
      feed.replace(JSON.parse(texts.get(`${factsNote(name)} ${cluster}`) ?? '[]') as [string, unknown][]);
      feed.confirmedAt = (JSON.parse(text) as Times)[name] ?? 0;
    }
    restored.set(cluster, access);
  }
  return restored;
}

/** Stores what has changed each time that it is called. The times go last, so that none vouches for older facts. */
export function accessSaver(store: Store, cluster: string, access: ClusterAccess): () => Promise<void> {
  const saved = new Map(feedsOf(access).map(([name, { revision }]) => [name, revision]));
  return async () => {
    const times: Times = Object.fromEntries(
      feedsOf(access).map(([name, { confirmedAt }]) => [name, confirmedAt]),
    );
    for (const [name, { revision, facts }] of feedsOf(access)) {
      if (saved.get(name) !== revision)
        await store.saveNote(cluster, factsNote(name), JSON.stringify([...facts]));
      saved.set(name, revision);
    }
    await store.saveNote(cluster, TIMES, JSON.stringify(times));
  };
}
