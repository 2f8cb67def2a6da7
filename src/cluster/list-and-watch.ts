import { setTimeout as sleep } from 'node:timers/promises';
import type { JsonMap } from '../base/json.js';
import { keyOf, RESOURCE_VERSION } from '../kubernetes/objects.js';
import { stringAt } from '../base/paths.js';
import { hasCode } from './api-error.js';
import type { ApiClient } from './client.js';
import { listPages } from './pages.js';

export interface Collection<Item> {
  path: string;
  query?: Record<string, string>;
  /** What is kept of an object's metadata. */
  keep: (object: JsonMap) => Item;
}

export interface Follower<Item> {
  /** Asked before each list. Nothing means that the resource is not served, for now. */
  locate: () => Promise<Collection<Item> | undefined>;
  /** A complete list, never part of one. */
  replace: (items: Map<string, Item>) => void;
  /** With no item, the object is gone. */
  update: (key: string, item?: Item) => void;
  /** The API server has just shown that what the follower holds is current. */
  confirm?: () => void;
  fail: (error: unknown) => void;
}

export interface Timing {
  firstRetryMs: number;
  longestRetryMs: number;
  absentPollMs: number;
  /** The server is asked to end a watch after one to two times this. */
  watchMs: number;
  /** How much longer we wait, before we take the connection for dead. */
  watchGraceMs: number;
}

export const DEFAULT_TIMING: Timing = {
  firstRetryMs: 250,
  longestRetryMs: 10_000,
  absentPollMs: 5000,
  watchMs: 60_000,
  watchGraceMs: 10_000,
};

interface Position<Item> {
  collection: Collection<Item>;
  resourceVersion: string;
}

/** Keeps a follower current until the signal, which ends it at once. It never gives up, and never rejects. */
export async function listAndWatch<Item>(
  client: ApiClient,
  follower: Follower<Item>,
  signal: AbortSignal,
  timing = DEFAULT_TIMING,
): Promise<void> {
  let position: Position<Item> | undefined;
  let retryMs = timing.firstRetryMs;
  const pause = (ms: number): Promise<void> =>
    sleep(ms * (0.5 + Math.random() / 2), undefined, { signal }).catch(() => undefined);

  while (!signal.aborted) {
    const startedAt = performance.now();
    try {
      position ??= await list(client, follower, signal);
      if (!position) {
        retryMs = timing.firstRetryMs;
        await pause(timing.absentPollMs);
        continue;
      }
      await watch(client, follower, position, timing, signal);
    } catch (error) {
      if (error === signal.reason) return;
      // After a broken connection or a 429 the position still holds. After any other refusal it may not.
      if (!hasCode(error, 0, 429)) position = undefined;
      if (!hasCode(error, 410)) follower.fail(error);
    }
    // Only a watch that lasted counts as recovery, so a server that ends each one at once is not hammered.
    if (performance.now() - startedAt > timing.longestRetryMs) retryMs = timing.firstRetryMs;
    await pause(retryMs);
    retryMs = Math.min(retryMs * 2, timing.longestRetryMs);
  }
}

async function list<Item>(
  client: ApiClient,
  follower: Follower<Item>,
  signal: AbortSignal,
): Promise<Position<Item> | undefined> {
  const collection = await follower.locate();
  const items = new Map<string, Item>();
  if (!collection) {
    follower.replace(items);
    follower.confirm?.();
    return undefined;
  }
  let resourceVersion = '';
  for await (const page of listPages(client, collection.path, {
    query: collection.query,
    metadataOnly: true,
    signal,
  })) {
    for (const object of page.items) items.set(keyOf(object), collection.keep(object));
    resourceVersion = page.resourceVersion;
  }
  follower.replace(items);
  return { collection, resourceVersion };
}

async function watch<Item>(
  client: ApiClient,
  follower: Follower<Item>,
  position: Position<Item>,
  timing: Timing,
  signal: AbortSignal,
): Promise<void> {
  const { collection, resourceVersion } = position;
  const seconds = Math.ceil((timing.watchMs * (1 + Math.random())) / 1000);
  const query = {
    ...collection.query,
    resourceVersion,
    allowWatchBookmarks: 'true',
    timeoutSeconds: String(seconds),
  };
  const call = { query, metadataOnly: true, signal, timeoutMs: seconds * 1000 + timing.watchGraceMs };

  for await (const { type, object } of client.watch(collection.path, call, () => follower.confirm?.())) {
    if (type !== 'BOOKMARK')
      follower.update(keyOf(object), type === 'DELETED' ? undefined : collection.keep(object));
    position.resourceVersion = stringAt(object, RESOURCE_VERSION) || position.resourceVersion;
    follower.confirm?.();
  }
}
