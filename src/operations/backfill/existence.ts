import { messageOf } from '../../base/errors.js';
import { ignoreNotFound } from '../../cluster/api-error.js';
import type { ApiClient } from '../../cluster/client.js';
import { discoverGroup, findServed, objectPath, type DiscoveryResult } from '../../cluster/discovery.js';
import { kindName, type GroupKind } from '../../kubernetes/objects.js';

const MAX_CACHED_OWNERS = 5000;

/**
 * Returns a function that says why a referenced object is missing or could not be checked, or gives `undefined` if it
 * exists. Many objects name the same owner, so results are kept in a bounded cache.
 */
export function createExistenceCheck(
  client: ApiClient,
): (target: GroupKind, namespace: string, name: string) => Promise<string | undefined> {
  const groups = new Map<string, DiscoveryResult>();
  const reasonCache = new Map<string, string | undefined>();

  async function whyMissing(
    { group, kind }: GroupKind,
    namespace: string,
    name: string,
  ): Promise<string | undefined> {
    const resources = groups.get(group) ?? (await discoverGroup(client, group));
    groups.set(group, resources);
    const served = findServed(resources, (candidate) => candidate.kind === kind);
    // These names cannot be a URL path segment, so no object has them.
    const isValidName = name !== '.' && name !== '..' && !/[/%]/.test(name);
    return served && isValidName && (await ignoreNotFound(client.get(objectPath(served, namespace, name))))
      ? undefined
      : 'is gone';
  }

  return async (target, namespace, name) => {
    const key = `${kindName(target)}/${namespace}/${name}`;
    if (!reasonCache.has(key)) {
      if (reasonCache.size >= MAX_CACHED_OWNERS) reasonCache.clear();
      reasonCache.set(
        key,
        await whyMissing(target, namespace, name).catch(
          (error: unknown) => `could not be checked: ${messageOf(error)}`,
        ),
      );
    }
    return reasonCache.get(key);
  };
}
