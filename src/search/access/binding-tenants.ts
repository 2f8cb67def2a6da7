import { rested } from '../../base/repeat.js';
import { sharedTask } from '../../base/shared-task.js';
import type { ApiClient } from '../../cluster/client.js';
import { listPages } from '../../cluster/pages.js';
import { nameOf } from '../../kubernetes/objects.js';
import { tenantOf, type ClusterAccess, type Tenant } from './cluster-access.js';
import type { Binding } from './rbac.js';

/** For more namespaces than this, one list of them all is cheaper than a request for each. */
const MAX_SINGLE_READS = 8;
const [READ_GAP_MS, RETRY_MS] = [20, 1000];

/**
 * Finds which life of its namespace each RoleBinding belongs to, by reading the namespace after the binding was seen.
 * The watch of namespaces will not do: while it is behind, a new tenant's binding would reach the old tenant's objects.
 * The reads are made beside the watch of RoleBindings, for many at once, so that no revocation waits for them.
 */
export class BindingTenants {
  /** By key, the bindings that wait. `olderTenants` are the uids of the namespaces that existed before one was seen. */
  #pending = new Map<string, { binding: Binding; olderTenants?: ReadonlySet<string> }>();
  readonly #readPending = sharedTask(() => this.#read(), READ_GAP_MS);
  #isReading = false;

  constructor(
    private readonly access: ClusterAccess,
    private readonly client: ApiClient,
    private readonly signal: AbortSignal,
  ) {}

  /** To be called before a list is asked for. The result is to be called once that list is in the feed. */
  beforeList(): () => Promise<void> {
    const { namespaces, rolebindings } = this.access.feeds;
    const olderTenants = new Set([...namespaces.facts.values()].map(({ uid }) => uid));
    return () => {
      for (const [key, binding] of rolebindings.facts)
        if (!binding.tenant || binding.tenant.uid !== namespaces.facts.get(binding.namespace)?.uid)
          this.#pending.set(key, { binding, olderTenants });
      return this.#readPending();
    };
  }

  /** To be called once a watch event is in the feed. */
  afterChange(key: string): void {
    const binding = this.access.feeds.rolebindings.facts.get(key);
    if (!binding || binding.tenant) return;
    this.#pending.set(key, { binding });
    if (!this.#isReading) void this.#readUntilNonePending();
  }

  async #readUntilNonePending(): Promise<void> {
    this.#isReading = true;
    while (this.#pending.size > 0 && !this.signal.aborted)
      await this.#readPending().catch(() => rested(RETRY_MS, this.signal));
    this.#isReading = false;
  }

  async #read(): Promise<void> {
    const { rolebindings } = this.access.feeds;
    const batch = [...this.#pending];
    const tenants = await this.#readTenants(new Set(batch.map(([, { binding }]) => binding.namespace)));
    for (const [key, pending] of batch) {
      if (this.#pending.get(key) === pending) this.#pending.delete(key);
      const [binding, tenant] = [rolebindings.facts.get(key), tenants.get(pending.binding.namespace)];
      if (!tenant || binding?.uid !== pending.binding.uid) continue;
      // A binding that is older than the namespace may be the last tenant's, with its deletion still on its way to us.
      const isYounger = !binding.tenant && binding.created >= tenant.created;
      if (!isYounger && !pending.olderTenants?.has(tenant.uid)) continue;
      binding.tenant = tenant;
      rolebindings.revision++;
    }
  }

  async #readTenants(names: ReadonlySet<string>): Promise<Map<string, Tenant>> {
    const tenants = new Map<string, Tenant>();
    const read = async (query?: Record<string, string>): Promise<void> => {
      for await (const { items } of listPages(this.client, '/api/v1/namespaces', {
        query,
        metadataOnly: true,
      }))
        for (const namespace of items) tenants.set(nameOf(namespace), tenantOf(namespace));
    };
    if (names.size > MAX_SINGLE_READS) await read();
    else await Promise.all([...names].map((name) => read({ fieldSelector: `metadata.name=${name}` })));
    return tenants;
  }
}
