import { isMap, type JsonMap } from '../kubernetes/json.js';
import { RESOURCE_VERSION } from '../kubernetes/objects.js';
import { listAt, stringAt, valueAt } from '../kubernetes/paths.js';
import { hasCode } from './api-error.js';
import type { ApiClient, Call } from './client.js';

export interface Page {
  items: JsonMap[];
  resourceVersion: string;
  /** Objects after this page, where the server says. */
  remaining?: number;
}

export interface ListOptions extends Call {
  /** Goes on past an expired continue token, from a newer snapshot. No object is skipped or repeated. */
  acrossSnapshots?: boolean;
}

const PAGE_SIZE = 500;

export async function* listPages(
  client: ApiClient,
  path: string,
  options: ListOptions = {},
): AsyncGenerator<Page> {
  let token = '';
  do {
    let list: JsonMap;
    try {
      list = await client.get(path, {
        ...options,
        query: { limit: String(PAGE_SIZE), ...options.query, ...(token !== '' && { continue: token }) },
      });
    } catch (error) {
      const renewed =
        options.acrossSnapshots && hasCode(error, 410)
          ? stringAt(error.status, ['metadata', 'continue'])
          : '';
      if (renewed === '' || renewed === token) throw error;
      token = renewed;
      continue;
    }
    token = stringAt(list, ['metadata', 'continue']);
    const remaining = token === '' ? 0 : valueAt(list, ['metadata', 'remainingItemCount']);
    yield {
      items: listAt(list, ['items']).filter(isMap),
      resourceVersion: stringAt(list, RESOURCE_VERSION),
      remaining: typeof remaining === 'number' ? remaining : undefined,
    };
  } while (token !== '');
}
