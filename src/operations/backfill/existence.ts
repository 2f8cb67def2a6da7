import { messageOf } from '../../base/errors.js';
import { unlessMissing } from '../../cluster/api-error.js';
import type { ApiClient } from '../../cluster/client.js';
import { discoverGroup, findServed, objectPath, type Discovered } from '../../cluster/discovery.js';
import { kindName, type GroupKind } from '../../kubernetes/objects.js';

const MAX_REMEMBERED_OWNERS = 5000;

/** Tells why a named object is missing, if it is. Many name the same owner, so answers are remembered, up to a bound. */
export function existenceCheck(
  client: ApiClient,
): (target: GroupKind, namespace: string, name: string) => Promise<string | undefined> {
  const groups = new Map<string, Discovered>();
  const answers = new Map<string, string | undefined>();

  async function ask(
    { group, kind }: GroupKind,
    namespace: string,
    name: string,
  ): Promise<string | undefined> {
    const resources = groups.get(group) ?? (await discoverGroup(client, group));
    groups.set(group, resources);
    const served = findServed(resources, (candidate) => candidate.kind === kind);
    // A URL cannot carry these as names, and no object has them.
    const isName = name !== '.' && name !== '..' && !/[/%]/.test(name);
    return served && isName && (await unlessMissing(client.get(objectPath(served, namespace, name))))
      ? undefined
      : 'is gone';
  }

  return async (target, namespace, name) => {
    const key = `${kindName(target)}/${namespace}/${name}`;
    if (!answers.has(key)) {
      if (answers.size >= MAX_REMEMBERED_OWNERS) answers.clear();
      answers.set(
        key,
        await ask(target, namespace, name).catch(
          (error: unknown) => `could not be checked: ${messageOf(error)}`,
        ),
      );
    }
    return answers.get(key);
  };
}
