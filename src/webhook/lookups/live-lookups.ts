import type { ApiClient } from '../../cluster/client.js';
import { listAndWatch, type WatchTiming } from '../../cluster/list-and-watch.js';
import { resourceName, type Resource } from '../../kubernetes/objects.js';
import { LookupError, type Lookups, type WatchSpec } from '../../rules/framework/lookups.js';
import { selectedKindWatch, selectedKinds } from '../../rules/framework/selected-kinds.js';
import type { Logger } from '../../telemetry/logger.js';
import type { CacheStats } from '../metrics.js';
import { ResourceCache } from './resource-cache.js';

/** Lookups that are served from informer-style caches of a cluster. */
export interface LiveLookups extends Lookups {
  /**
   * Checks whether every cache has attempted its first sync. Once true it stays true, because a server with a stale
   * cache is more useful than no server.
   */
  isReady: () => boolean;
  cacheStats: () => CacheStats[];
}

/** Options for `startLiveLookups`. Aborting `signal` stops every watch. */
export interface LiveLookupsOptions {
  client: ApiClient;
  watches: readonly WatchSpec[];
  logger: Logger;
  signal: AbortSignal;
  timing?: WatchTiming;
}

/**
 * Starts a cache for each watch, and one for each class kind for as long as its CRD matches a kind selector. The caches
 * fail and recover independently.
 */
export function startLiveLookups({
  client,
  watches,
  logger,
  signal,
  timing,
}: LiveLookupsOptions): LiveLookups {
  const caches = new Map<string, ResourceCache>();
  /** The abort controllers, by resource name, of the caches for kinds that were selected by their CRD's labels. */
  const classCacheControllers = new Map<string, AbortController>();
  const selectors = watches.flatMap(({ kindSelectors = [] }) => kindSelectors);
  let wasReady = false;

  function startCache(watch: WatchSpec, stopSignal: AbortSignal): ResourceCache {
    const cache = new ResourceCache(client.withSignal(stopSignal), watch, logger);
    if (watch.kindSelectors?.length)
      cache.onItemsChanged = (crds) => syncClassCaches(selectedKinds(crds, selectors));
    caches.set(resourceName(watch), cache);
    void listAndWatch(client, cache, stopSignal, timing);
    return cache;
  }

  /** Returns a resource's cache, starting it if needed: a live read can find a CRD before the watch delivers it. */
  function ensureCache(resource: Resource): ResourceCache {
    const name = resourceName(resource);
    const cache = caches.get(name);
    if (cache) return cache;
    if (selectors.length === 0 || signal.aborted) throw new LookupError(`${name} is not watched`);
    const controller = new AbortController();
    classCacheControllers.set(name, controller);
    return startCache(selectedKindWatch(resource, watches), controller.signal);
  }

  function syncClassCaches(kinds: readonly Resource[]): void {
    const wanted = new Set(kinds.map(resourceName));
    for (const [name, controller] of classCacheControllers) {
      if (wanted.has(name)) continue;
      controller.abort();
      classCacheControllers.delete(name);
      caches.delete(name);
    }
    kinds.forEach(ensureCache);
  }

  for (const watch of watches) startCache(watch, signal);
  signal.addEventListener('abort', () => syncClassCaches([]), { once: true });

  return {
    cached: (resource) => ensureCache(resource).cached(),
    fresh: (resource, deadline) => ensureCache(resource).fresh(deadline),
    one: (resource, name, deadline) => ensureCache(resource).one(name, deadline),
    isReady: () => (wasReady ||= [...caches.values()].every(({ hasAttemptedSync }) => hasAttemptedSync)),
    cacheStats: () => [...caches.values()].map((cache) => cache.stats()),
  };
}
