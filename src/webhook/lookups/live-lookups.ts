import type { ApiClient } from '../../cluster/client.js';
import { listAndWatch, type WatchTiming } from '../../cluster/list-and-watch.js';
import { resourceName, type Resource } from '../../kubernetes/objects.js';
import { LookupError, type Lookups, type Watch } from '../../rules/framework/lookups.js';
import { selectedKindWatch, selectedKinds } from '../../rules/framework/selected-kinds.js';
import type { Logger } from '../../telemetry/logger.js';
import type { CacheStats } from '../metrics.js';
import { ResourceCache } from './resource-cache.js';

/** Lookups in caches that follow a cluster. */
export interface LiveLookups extends Lookups {
  /** Once true it stays true: with a stale cache the server is still of more use than without. */
  isReady: () => boolean;
  cacheStats: () => CacheStats[];
}

/** What to watch in which cluster, and until when. */
export interface LiveLookupsOptions {
  client: ApiClient;
  watches: readonly Watch[];
  logger: Logger;
  signal: AbortSignal;
  timing?: WatchTiming;
}

/** Starts a cache for each watch, and for each class kind while its CRD is selected. They fail and recover independently. */
export function startLiveLookups({
  client,
  watches,
  logger,
  signal,
  timing,
}: LiveLookupsOptions): LiveLookups {
  const caches = new Map<string, ResourceCache>();
  /** Ends the cache of each kind that a CRD's labels brought in. */
  const classCacheControllers = new Map<string, AbortController>();
  const selectors = watches.flatMap(({ kindSelectors = [] }) => kindSelectors);
  let wasReady = false;

  function startCache(watch: Watch, stopSignal: AbortSignal): ResourceCache {
    const cache = new ResourceCache(client.withSignal(stopSignal), watch, logger);
    if (watch.kindSelectors?.length)
      cache.onItemsChanged = (crds) => syncClassCaches(selectedKinds(crds, selectors));
    caches.set(resourceName(watch), cache);
    void listAndWatch(client, cache, stopSignal, timing);
    return cache;
  }

  /** A live check can find a CRD before the watch delivers it, so a kind's cache also starts when first asked for. */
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
