import { addTo } from '../../base/multimap.js';
import { isTerminating } from '../../kubernetes/objects.js';
import type { Namespace } from '../../kubernetes/wire.js';
import type { GrantedNamespace } from '../store/store.js';
import { RbacCache } from './rbac-cache.js';
import { readBinding, rulesOfRole, type Binding, type RoleRule } from './rbac.js';

/** RBAC that has not been confirmed for this long grants nothing. */
const MAX_RBAC_AGE_MS = 5 * 60_000;
const RBAC_PATH = '/apis/rbac.authorization.k8s.io/v1';

/** Identifies one namespace. A namespace that is deleted and created again has a different identity. */
export interface NamespaceIdentity {
  uid: string;
  /** The creationTimestamp in the API server's format, so that two can be compared as strings. */
  created: string;
  isTerminating: boolean;
}

/** Extracts the identity from a Namespace object. */
export function namespaceIdentityOf(namespace: Namespace): NamespaceIdentity {
  const [uid, created] = [namespace.metadata?.uid ?? '', namespace.metadata?.creationTimestamp ?? ''];
  return { uid, created, isTerminating: isTerminating(namespace) };
}

/**
 * Checks whether the last list is recent enough to trust. The difference is absolute, so that setting the clock back
 * cannot extend the five minutes indefinitely.
 */
export function isRecent({ confirmedAt }: { confirmedAt: number }): boolean {
  return Math.abs(Date.now() - confirmedAt) < MAX_RBAC_AGE_MS;
}

/** A role's rules, and the namespaces where a caller is bound to it. Without `namespaces`, it is cluster-wide. */
export interface BoundRole {
  rules: readonly RoleRule[];
  namespaces?: GrantedNamespace[];
}

/** The cache of RoleBindings. A binding that is updated or relisted keeps its resolved namespace UID. */
class RoleBindingCache extends RbacCache<Binding> {
  override set(key: string, binding: Binding | undefined): void {
    const known = this.items.get(key);
    const isSame = binding !== undefined && binding.uid === known?.uid;
    super.set(key, isSame ? { ...binding, tenant: known.tenant } : binding);
  }
}

/**
 * The last known RBAC and namespaces of one cluster. They are held in memory, so that a revocation takes effect even
 * while the database cannot be written.
 */
export class ClusterAccess {
  readonly caches = {
    namespaces: new RbacCache('/api/v1/namespaces', namespaceIdentityOf),
    roles: new RbacCache(`${RBAC_PATH}/roles`, rulesOfRole),
    clusterroles: new RbacCache(`${RBAC_PATH}/clusterroles`, rulesOfRole),
    rolebindings: new RoleBindingCache(`${RBAC_PATH}/rolebindings`, readBinding),
    clusterrolebindings: new RbacCache(`${RBAC_PATH}/clusterrolebindings`, readBinding),
  };

  #bySubject = new Map<string, Binding[]>();
  #indexedRevision = '';

  /** The time of the least recently confirmed cache, or 0 if any cache is unconfirmed. */
  get confirmedAt(): number {
    return Math.min(...Object.values(this.caches).map(({ confirmedAt }) => confirmedAt));
  }

  /** Whether this RBAC is recent enough to grant access while one of its watches is not running. */
  get mayMissRevocations(): boolean {
    return isRecent(this) && Object.values(this.caches).some(({ isWatching }) => !isWatching);
  }

  /**
   * Returns the roles that the subjects are bound to, cluster-wide and in the namespaces `within` (by default, all). A
   * RoleBinding is ignored unless the namespace UID resolved for it is that namespace's current UID.
   */
  rolesOf(subjects: readonly string[], within?: readonly string[]): BoundRole[] {
    const { namespaces, roles, clusterroles } = this.caches;
    const clusterWide = new Set<RoleRule[]>();
    const namespaced = new Map<RoleRule[], GrantedNamespace[]>();
    for (const binding of subjects.flatMap((subject) => this.#bindingsOf(subject))) {
      const { namespace: name, role, roleKind, tenant } = binding;
      if (name !== '' && within?.includes(name) === false) continue;
      const rules = (roleKind === 'Role' ? roles : clusterroles).items.get(role);
      if (!rules?.length) continue;
      if (name === '') clusterWide.add(rules);
      else if (tenant && tenant.uid === namespaces.items.get(name)?.uid)
        addTo(namespaced, rules, { name, tenant: tenant.uid });
    }
    return [
      ...[...clusterWide].map((rules) => ({ rules })),
      ...[...namespaced].map(([rules, bound]) => ({ rules, namespaces: bound })),
    ];
  }

  #bindingsOf(subject: string): Binding[] {
    const { rolebindings, clusterrolebindings } = this.caches;
    const revision = `${rolebindings.revision} ${clusterrolebindings.revision}`;
    if (revision !== this.#indexedRevision) {
      [this.#bySubject, this.#indexedRevision] = [new Map<string, Binding[]>(), revision];
      for (const binding of [...clusterrolebindings.items.values(), ...rolebindings.items.values()])
        for (const each of binding.subjects) addTo(this.#bySubject, each, binding);
    }
    return this.#bySubject.get(subject) ?? [];
  }
}
