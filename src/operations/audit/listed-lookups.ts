import { returnApiError, ApiError } from '../../cluster/api-error.js';
import type { ApiClient } from '../../cluster/client.js';
import { apiVersionOf, collectionPath, discoverResource } from '../../cluster/discovery.js';
import { listPages } from '../../cluster/pages.js';
import { resourceName, sameKind, type Resource } from '../../kubernetes/objects.js';
import {
  LookupError,
  toCachedObject,
  type CachedObject,
  type Lookups,
  type WatchSpec,
} from '../../rules/framework/lookups.js';
import { NAMESPACES } from '../../rules/framework/namespace.js';
import { selectedKinds, selectedKindWatch } from '../../rules/framework/selected-kinds.js';

/**
 * Lists the classes and Namespaces that rules look up, once. A list that fails is an error only for the objects that need
 * it. With `namespace`, no other Namespace is read.
 */
export async function listLookups(
  client: ApiClient,
  watches: readonly WatchSpec[],
  namespace?: string,
): Promise<Required<Omit<Lookups, 'isPartial'>>> {
  const lists = new Map<string, CachedObject[] | ApiError>();

  async function list(watch: WatchSpec, name?: string): Promise<CachedObject[]> {
    const served = await discoverResource(client, watch);
    if (!served) return [];
    const pages = listPages(client, collectionPath(served), {
      query: name === undefined ? undefined : { fieldSelector: `metadata.name=${name}` },
      metadataOnly: !watch.keepFields?.length,
      acrossSnapshots: true,
    });
    const found: CachedObject[] = [];
    for await (const { items } of pages)
      found.push(
        ...items.map((item) => toCachedObject(item, apiVersionOf(served), { ...watch, kind: served.kind })),
      );
    return found;
  }

  async function keep(watch: WatchSpec): Promise<void> {
    if (lists.has(resourceName(watch))) return;
    const found = await list(watch, sameKind(watch, NAMESPACES) ? namespace : undefined).catch(
      returnApiError,
    );
    lists.set(resourceName(watch), found);
  }

  function cached(resource: Resource): CachedObject[] {
    const found = lists.get(resourceName(resource)) ?? [];
    if (found instanceof ApiError) throw new LookupError(found.message);
    return found;
  }

  for (const watch of watches) await keep(watch);
  for (const watch of watches) {
    const crds = lists.get(resourceName(watch));
    for (const kind of selectedKinds(Array.isArray(crds) ? crds : [], watch.kindSelectors ?? []))
      await keep(selectedKindWatch(kind, watches));
  }

  const namespaceWatch = watches.find((watch) => sameKind(watch, NAMESPACES));
  let namespaces: Map<string, CachedObject | undefined> | undefined;
  return {
    cached,
    fresh: (resource) => Promise.resolve(cached(resource)),
    async one(_resource, name) {
      namespaces ??= new Map(cached(NAMESPACES).map((each) => [each.name, each]));
      // A Namespace may be newer than the list.
      if (!namespaces.has(name) && namespaceWatch)
        namespaces.set(name, (await list(namespaceWatch, name))[0]);
      return namespaces.get(name);
    },
  };
}
