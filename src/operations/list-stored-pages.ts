import type { ApiClient } from '../cluster/client.js';
import { apiVersionOf, collectionPath, type ServedResource } from '../cluster/discovery.js';
import { listPages, type Page } from '../cluster/pages.js';

/** The page size. It is small because these lists return whole objects, while others ask only for metadata. */
const PAGE_SIZE = 200;

/** Lists a resource's objects in pages. Each gets its apiVersion and kind, which lists of built-in kinds omit. */
export function listStoredPages(
  client: ApiClient,
  served: ServedResource,
  namespace = '',
  labelSelector = '',
): AsyncGenerator<Page> {
  return listPages(client, collectionPath(served, namespace), {
    query: { limit: String(PAGE_SIZE), ...(labelSelector !== '' && { labelSelector }) },
    type: { apiVersion: apiVersionOf(served), kind: served.kind },
    acrossSnapshots: true,
  });
}
