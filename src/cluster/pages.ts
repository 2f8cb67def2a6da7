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
  /** Objects after this page, where the server says. */
  remaining?: number;
  /** How many objects like these to ask for at once. */
  suggestedLimit: number;
}

/** The options of one list. */
export interface ListOptions extends CallOptions {
  /** Goes on past an expired continue token, from a newer snapshot. No object is skipped or repeated. */
  acrossSnapshots?: boolean;
  /** Objects to ask for at first, where an earlier list has shown them to be large. */
  initialLimit?: number;
  /** The apiVersion and kind, for objects that come without them, as in lists of built-in kinds. */
  type?: JsonMap;
}

/** The most objects in a page, unless the query has a `limit`. */
export const PAGE_SIZE = 500;
/** The most JSON in a page of more than one object. */
export const MAX_PAGE_BYTES = 4 * 2 ** 20;
/** Steep, since the API server has built the whole of each page that we drop. */
const SHRINK_FACTOR = 8;

/**
 * Gives a function that reads a collection's next page, and holds none in between. The API server limits a page only by
 * count, so one that passes `MAX_PAGE_BYTES` is dropped as it arrives, and asked for again with fewer objects.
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

/** A collection, page by page. */
export async function* listPages(
  client: ApiClient,
  path: string,
  options?: ListOptions,
): AsyncGenerator<Page> {
  const nextPage = pageReader(client, path, options);
  for (let page: Page | undefined; !page?.isLast;) yield (page = await nextPage());
}

/** A whole collection, for one that is known to be small. */
export async function listAll<Item extends JsonMap = JsonMap>(
  client: ApiClient,
  path: string,
  options?: ListOptions,
): Promise<Item[]> {
  const all: JsonMap[] = [];
  for await (const { items } of listPages(client, path, options)) all.push(...items);
  return all as Item[];
}

/** Aims at half the bound, and at most doubles, so that few pages are dropped where sizes vary. */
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
