import { isMap, type JsonMap } from '../base/json.js';
import { listAt, stringAt, valueAt } from '../base/paths.js';
import { RESOURCE_VERSION } from '../kubernetes/objects.js';
import { hasStatusCode } from './api-error.js';
import type { ApiClient, CallOptions } from './client.js';

/** One page of a list. */
export interface Page {
  items: JsonMap[];
  resourceVersion: string;
  isLast: boolean;
  /** The number of objects after this page, if the server reports it. */
  remaining?: number;
  /** A `limit` that suits objects of this size. A later list can pass it as `initialLimit`. */
  suggestedLimit: number;
}

/** Options for a paginated list. */
export interface ListOptions extends CallOptions {
  /** If a continue token expires, carries on from a newer snapshot. No object is skipped or repeated. */
  acrossSnapshots?: boolean;
  /** The first page's `limit`, for when an earlier list has shown that the objects are large. */
  initialLimit?: number;
  /** The apiVersion and kind to add to items that lack them, as the items in lists of built-in kinds do. */
  type?: JsonMap;
}

/** The maximum number of objects in a page, unless the query has a `limit`. */
export const PAGE_SIZE = 500;
/** The maximum size of a page's JSON. A page requested with a `limit` of 1 is exempt. */
export const MAX_PAGE_BYTES = 4 * 2 ** 20;
/** Divides the `limit` after an oversized page. It is large, since each dropped page wastes the API server's work. */
const SHRINK_FACTOR = 8;

/**
 * Returns a function that fetches a collection's next page, and keeps no page in memory between calls. The API server
 * limits pages only by count, so a response over `MAX_PAGE_BYTES` is dropped and requested again with a lower `limit`.
 */
export function pageReader(client: ApiClient, path: string, options: ListOptions = {}): () => Promise<Page> {
  const maxLimit = Number(options.query?.limit ?? PAGE_SIZE);
  let limit = options.initialLimit ?? maxLimit;
  let token = '';
  return async () => {
    for (;;) {
      const query = { ...options.query, limit: String(limit), ...(token !== '' && { continue: token }) };
      let page;
      try {
        page = await client.getUpTo(limit > 1 ? MAX_PAGE_BYTES : Infinity, path, { ...options, query });
      } catch (error) {
        const renewed = options.acrossSnapshots ? continueTokenOf(error) : '';
        if (renewed === '' || renewed === token) throw error;
        token = renewed;
        continue;
      }
      if (!page) {
        limit = Math.ceil(limit / SHRINK_FACTOR);
        continue;
      }
      const { answer: list, bytes } = page;
      const items = listAt(list, ['items']).filter(isMap);
      token = stringAt(list, ['metadata', 'continue']);
      limit = Math.min(nextLimit(limit, items.length, bytes), maxLimit);
      return {
        items: withType(items, options.type),
        resourceVersion: stringAt(list, RESOURCE_VERSION),
        isLast: token === '',
        remaining: token === '' ? 0 : remainingAfter(list),
        suggestedLimit: limit,
      };
    }
  };
}

/** Yields the pages of a collection. */
export async function* listPages(
  client: ApiClient,
  path: string,
  options?: ListOptions,
): AsyncGenerator<Page> {
  const nextPage = pageReader(client, path, options);
  for (let page: Page | undefined; !page?.isLast;) yield (page = await nextPage());
}

/** Lists a whole collection into memory. Use it only for collections that are known to be small. */
export async function listAll<Item extends JsonMap = JsonMap>(
  client: ApiClient,
  path: string,
  options?: ListOptions,
): Promise<Item[]> {
  const all: JsonMap[] = [];
  for await (const { items } of listPages(client, path, options)) all.push(...items);
  return all as Item[];
}

/**
 * Chooses the next `limit`. It aims at half of `MAX_PAGE_BYTES` and at most doubles, so that few pages are dropped when
 * object sizes vary.
 */
function nextLimit(limit: number, objects: number, bytes: number): number {
  const fitting = Math.floor((MAX_PAGE_BYTES / 2 / bytes) * Math.max(objects, 1));
  return Math.max(Math.min(fitting, 2 * limit), 1);
}

function withType(items: JsonMap[], type?: JsonMap): JsonMap[] {
  return type ? items.map((item) => ({ ...type, ...item })) : items;
}

function remainingAfter(list: JsonMap): number | undefined {
  const count = valueAt(list, ['metadata', 'remainingItemCount']);
  return typeof count === 'number' ? count : undefined;
}

function continueTokenOf(error: unknown): string {
  return hasStatusCode(error, 410) ? stringAt(error.status, ['metadata', 'continue']) : '';
}
