import { sleepUnlessAborted } from '../../base/repeat.js';
import { coalesceCalls } from '../../base/coalesce-calls.js';
import type { ApiClient } from '../../cluster/client.js';
import { listPages } from '../../cluster/pages.js';
import { nameOf } from '../../kubernetes/objects.js';
import { namespaceIdentityOf, type ClusterAccess, type NamespaceIdentity } from './cluster-access.js';
import type { Binding } from './rbac.js';

/** Above this many namespaces, listing all of them is cheaper than one request for each. */
const MAX_SINGLE_READS = 8;
const [MIN_READ_INTERVAL_MS, RETRY_INTERVAL_MS] = [20, 1000];

/**
 * Finds the UID of the namespace that each RoleBinding belongs to, by reading the namespace after the binding was seen.
 * The namespace watch is not enough: if it lags while a namespace is deleted and created again, a binding in the new
 * namespace would grant the old one's objects. The reads are batched and run alongside the RoleBinding watch, so they
 * never delay a revocation.
 */
export class BindingNamespaceResolver {
  /**
   * The unresolved bindings, by key. For a binding from a list, `olderNamespaceUids` holds the UIDs of the namespaces
   * that were known before that list was requested.
   */
  #pending = new Map<string, { binding: Binding; olderNamespaceUids?: ReadonlySet<string> }>();
  readonly #readPending = coalesceCalls(() => this.#read(), MIN_READ_INTERVAL_MS);
  #isReading = false;

  constructor(
    private readonly access: ClusterAccess,
    private readonly client: ApiClient,
    private readonly signal: AbortSignal,
  ) {}

  /** Call this before listing RoleBindings, and call the returned function once the list is in the RBAC cache. */
  beforeList(): () => Promise<void> {
    const { namespaces, rolebindings } = this.access.caches;
    const olderNamespaceUids = new Set([...namespaces.items.values()].map(({ uid }) => uid));
    return () => {
      for (const [key, binding] of rolebindings.items)
        if (!binding.tenant || binding.tenant.uid !== namespaces.items.get(binding.namespace)?.uid)
          this.#pending.set(key, { binding, olderNamespaceUids });
      return this.#readPending();
    };
  }

  /** Queues a binding if it is unresolved. Call this after applying a watch event to the RBAC cache. */
  afterChange(key: string): void {
    const binding = this.access.caches.rolebindings.items.get(key);
    if (!binding || binding.tenant) return;
    this.#pending.set(key, { binding });
    if (!this.#isReading) void this.#readUntilNonePending();
  }

  async #readUntilNonePending(): Promise<void> {
    this.#isReading = true;
    while (this.#pending.size > 0 && !this.signal.aborted)
      await this.#readPending().catch(() => sleepUnlessAborted(RETRY_INTERVAL_MS, this.signal));
    this.#isReading = false;
  }

  async #read(): Promise<void> {
    const { rolebindings } = this.access.caches;
    const batch = [...this.#pending];
    const identities = await this.#readNamespaces(new Set(batch.map(([, { binding }]) => binding.namespace)));
    for (const [key, pending] of batch) {
      if (this.#pending.get(key) === pending) this.#pending.delete(key);
      const [binding, identity] = [rolebindings.items.get(key), identities.get(pending.binding.namespace)];
      if (!identity || binding?.uid !== pending.binding.uid) continue;
      // A binding older than its namespace may belong to a deleted namespace of the same name, with the binding's own
      // deletion event still to arrive.
      const isYounger = !binding.tenant && binding.created >= identity.created;
      if (!isYounger && !pending.olderNamespaceUids?.has(identity.uid)) continue;
      binding.tenant = identity;
      rolebindings.revision++;
    }
  }

  async #readNamespaces(names: ReadonlySet<string>): Promise<Map<string, NamespaceIdentity>> {
    const identities = new Map<string, NamespaceIdentity>();
    const read = async (query?: Record<string, string>): Promise<void> => {
      for await (const { items } of listPages(this.client, '/api/v1/namespaces', {
        query,
        metadataOnly: true,
      }))
        for (const namespace of items) identities.set(nameOf(namespace), namespaceIdentityOf(namespace));
    };
    if (names.size > MAX_SINGLE_READS) await read();
    else await Promise.all([...names].map((name) => read({ fieldSelector: `metadata.name=${name}` })));
    return identities;
  }
}
