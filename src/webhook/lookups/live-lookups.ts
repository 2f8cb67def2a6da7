import type { ApiClient } from '../../cluster/client.js';
import { listAndWatch, type Timing } from '../../cluster/list-and-watch.js';
import { resourceName, type Resource } from '../../kubernetes/objects.js';
import { LookupError, type Lookups, type Watch } from '../../rules/lookups.js';
import type { Logger } from '../../telemetry/logger.js';
import type { CacheReport } from '../metrics.js';
import { ResourceCache } from './resource-cache.js';

/** Lookups in caches that follow a cluster. */
export interface LiveLookups extends Lookups {
  /** Once true it stays true: with a stale cache the server is still of more use than without. */
  isReady: () => boolean;
  reports: () => CacheReport[];
}

export interface LiveLookupsOptions {
  client: ApiClient;
  watches: readonly Watch[];
  logger: Logger;
  signal: AbortSignal;
  timing?: Timing;
}

/** Starts a cache for each watch. They fail and recover independently. */
export function startLiveLookups({
  client,
  watches,
  logger,
  signal,
  timing,
}: LiveLookupsOptions): LiveLookups {
  const caches = new Map(
    watches.map((watch) => [resourceName(watch), new ResourceCache(client.until(signal), watch, logger)]),
  );
  for (const cache of caches.values()) void listAndWatch(client, cache, signal, timing);

  function cacheOf(resource: Resource): ResourceCache {
    const cache = caches.get(resourceName(resource));
    if (!cache) throw new LookupError(`${resourceName(resource)} is not watched`);
    return cache;
  }

  return {
    cached: (resource) => cacheOf(resource).cached(),
    fresh: (resource, deadline) => cacheOf(resource).fresh(deadline),
    one: (resource, name, deadline) => cacheOf(resource).one(name, deadline),
    isReady: () => [...caches.values()].every(({ tried }) => tried),
    reports: () => [...caches.values()].map((cache) => cache.report()),
  };
}
