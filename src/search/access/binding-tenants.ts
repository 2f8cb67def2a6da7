import { stringAt } from '../../base/paths.js';
import type { ApiClient } from '../../cluster/client.js';
import type { Follower } from '../../cluster/list-and-watch.js';
import { listPages } from '../../cluster/pages.js';
import { keyOf, nameOf, namespaceOf } from '../../kubernetes/objects.js';
import { tenantOf, type Feed, type Tenant } from './cluster-access.js';
import type { Binding } from './rbac.js';

/**
 * Has the follower of RoleBindings note each one's namespace, as it is after the binding was seen. Namespaces come by
 * another watch, and while that one is behind, a new tenant's binding would reach the old tenant's objects.
 */
export function notingTenants(follower: Follower, feed: Feed<Binding>, client: ApiClient): Follower {
  async function readTenants(query?: Record<string, string>): Promise<Map<string, Tenant>> {
    const tenants = new Map<string, Tenant>();
    for await (const { items } of listPages(client, '/api/v1/namespaces', { query, metadataOnly: true }))
      for (const namespace of items) tenants.set(nameOf(namespace), tenantOf(namespace));
    return tenants;
  }

  return {
    ...follower,
    beginList() {
      const { add, complete } = follower.beginList();
      return {
        add,
        async complete(resourceVersion) {
          const tenants = await readTenants();
          await complete(resourceVersion);
          for (const binding of feed.facts.values()) binding.tenant = tenants.get(binding.namespace);
        },
      };
    },
    async change(object, isDeleted) {
      const [known, namespace] = [feed.facts.get(keyOf(object)), namespaceOf(object)];
      // Only a new binding waits for an answer, so that a revocation never does.
      const tenant =
        isDeleted || known?.uid === stringAt(object, ['metadata', 'uid'])
          ? known?.tenant
          : (await readTenants({ fieldSelector: `metadata.name=${namespace}` })).get(namespace);
      await follower.change(object, isDeleted);
      const binding = feed.facts.get(keyOf(object));
      if (binding) binding.tenant = tenant;
    },
  };
}
