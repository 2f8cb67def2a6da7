import type { ApiClient } from '../../cluster/client.js';
import { listAndWatch, type Timing } from '../../cluster/list-and-watch.js';
import { resourceName, type Resource } from '../../kubernetes/objects.js';
import { LookupError, type Lookups, type Watch } from '../../rules/lookups.js';
import { classWatch, definedKinds } from '../../rules/select-class/class-kinds.js';
import type { Logger } from '../../telemetry/logger.js';
import type { CacheReport } from '../metrics.js';
import { ResourceCache } from './resource-cache.js';

/** Lookups in caches that follow a cluster. */
export interface LiveLookups extends Lookups {
  /** Once true it stays true: with a stale cache the server is still of more use than without. */
  isReady: () => boolean;
  reports: () => CacheReport[];
}

/** What to watch in which cluster, and until when. */
export interface LiveLookupsOptions {
  client: ApiClient;
  watches: readonly Watch[];
  logger: Logger;
  signal: AbortSignal;
  timing?: Timing;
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
  const defined = new Map<string, AbortController>();
  const selectors = watches.flatMap(({ kindSelectors = [] }) => kindSelectors);
  let wasReady = false;

  function start(watch: Watch, until: AbortSignal): ResourceCache {
    const cache = new ResourceCache(client.until(until), watch, logger);
    if (watch.kindSelectors?.length) cache.onChange = (crds) => follow(definedKinds(crds, selectors));
    caches.set(resourceName(watch), cache);
    void listAndWatch(client, cache, until, timing);
    return cache;
  }

  /** A live check can find a CRD before the watch delivers it, so a kind's cache also starts when first asked for. */
  function cacheOf(resource: Resource): ResourceCache {
    const name = resourceName(resource);
    const cache = caches.get(name);
    if (cache) return cache;
    if (selectors.length === 0 || signal.aborted) throw new LookupError(`${name} is not watched`);
    const end = new AbortController();
    defined.set(name, end);
    return start(classWatch(resource), end.signal);
  }

  function follow(kinds: readonly Resource[]): void {
    const wanted = new Set(kinds.map(resourceName));
    for (const [name, end] of defined) {
      if (wanted.has(name)) continue;
      end.abort();
      defined.delete(name);
      caches.delete(name);
    }
    kinds.forEach(cacheOf);
  }

  for (const watch of watches) start(watch, signal);
  signal.addEventListener('abort', () => follow([]), { once: true });

  return {
    cached: (resource) => cacheOf(resource).cached(),
    fresh: (resource, deadline) => cacheOf(resource).fresh(deadline),
    one: (resource, name, deadline) => cacheOf(resource).one(name, deadline),
    isReady: () => (wasReady ||= [...caches.values()].every(({ tried }) => tried)),
    reports: () => [...caches.values()].map((cache) => cache.report()),
  };
}
