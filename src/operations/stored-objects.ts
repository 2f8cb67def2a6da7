import type { ApiClient } from '../cluster/client.js';
import { apiVersionOf, collectionPath, type ServedResource } from '../cluster/discovery.js';
import { listPages, type Page } from '../cluster/pages.js';

/** Whole objects are large, and only one page is in memory at a time. */
const PAGE_SIZE = 200;

/** Pages of stored objects, each with the apiVersion and kind that lists of built-in kinds leave out. */
export async function* storedPages(
  client: ApiClient,
  served: ServedResource,
  namespace = '',
  labelSelector = '',
): AsyncGenerator<Page> {
  const query = { limit: String(PAGE_SIZE), ...(labelSelector !== '' && { labelSelector }) };
  const type = { apiVersion: apiVersionOf(served), kind: served.kind };
  for await (const page of listPages(client, collectionPath(served, namespace), {
    query,
    acrossSnapshots: true,
  })) {
    yield { ...page, items: page.items.map((item) => ({ ...type, ...item })) };
  }
}
