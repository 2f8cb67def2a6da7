import type { ApiClient } from '../cluster/client.js';
import { apiVersionOf, collectionPath, type ServedResource } from '../cluster/discovery.js';
import { listPages, type Page } from '../cluster/pages.js';

/** The most objects in a page. Whole objects are larger than the metadata that other lists ask for. */
const PAGE_SIZE = 200;

/** Pages of stored objects, each with the apiVersion and kind that lists of built-in kinds leave out. */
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
