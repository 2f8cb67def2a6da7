import type { JsonMap } from '../base/json.js';
import { hasStatusCode } from '../cluster/api-error.js';
import type { ApiClient } from '../cluster/client.js';
import type { RuleSet } from '../engine/rule-set.js';
import { sameKind } from '../kubernetes/objects.js';
import { toCachedObject, type CachedObject } from '../rules/framework/lookups.js';
import { NAMESPACES } from '../rules/framework/namespace.js';
import type { Write } from '../rules/framework/write.js';
import { writeOf } from './offline-write.js';

/** Lists are sorted by namespace, so a small cache is enough. */
const MAX_CACHED_NAMESPACES = 1000;

/**
 * Returns a function that builds a no-op UPDATE of a stored object, for comparing it with the rules. The object's
 * Namespace is fetched only if a rule needs it, and counts as unknown after one of the `tolerated` HTTP statuses.
 */
export function storedWriteFactory(
  client: ApiClient,
  ruleSet: RuleSet,
  tolerated = [404],
): (object: JsonMap) => Write {
  const watch = ruleSet.watches().find((candidate) => sameKind(candidate, NAMESPACES));
  const namespaceCache = new Map<string, Promise<CachedObject | undefined>>();

  async function readNamespace(name: string): Promise<CachedObject | undefined> {
    const namespace = await client
      .get(`/api/v1/namespaces/${encodeURIComponent(name)}`)
      .catch((error: unknown) => {
        if (!hasStatusCode(error, ...tolerated)) throw error;
        return undefined;
      });
    return namespace && watch && toCachedObject(namespace, 'v1', watch);
  }

  return (object) => {
    const write = writeOf(object, object);
    const findNamespace = (): Promise<CachedObject | undefined> => {
      if (namespaceCache.size >= MAX_CACHED_NAMESPACES) namespaceCache.clear();
      const found = namespaceCache.get(write.namespace) ?? readNamespace(write.namespace);
      namespaceCache.set(write.namespace, found);
      return found;
    };
    return { ...write, findNamespace, repairs: 'metadata' };
  };
}
