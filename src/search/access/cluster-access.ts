import { addTo } from '../../base/multimap.js';
import { isTerminating } from '../../kubernetes/objects.js';
import type { Namespace } from '../../kubernetes/wire.js';
import type { GrantedNamespace } from '../store/store.js';
import { RbacCache } from './rbac-cache.js';
import { readBinding, rulesOfRole, type Binding, type RoleRule } from './rbac.js';

/** RBAC that has not been confirmed for this long grants nothing. */
const MAX_RBAC_AGE_MS = 5 * 60_000;
const RBAC_PATH = '/apis/rbac.authorization.k8s.io/v1';

/** One life of a namespace. */
export interface NamespaceIdentity {
  uid: string;
  /** As the API server writes it, so that two compare as text. */
  created: string;
  isTerminating: boolean;
}

/** The life of a namespace that a Namespace object stands for. */
export function namespaceIdentityOf(namespace: Namespace): NamespaceIdentity {
  const [uid, created] = [namespace.metadata?.uid ?? '', namespace.metadata?.creationTimestamp ?? ''];
  return { uid, created, isTerminating: isTerminating(namespace) };
}

/** Whether a list is recent enough to rely on. A clock that is set back must not lengthen the five minutes without end. */
export function isRecent({ confirmedAt }: { confirmedAt: number }): boolean {
  return Math.abs(Date.now() - confirmedAt) < MAX_RBAC_AGE_MS;
}

/** The rules of one role, and the namespaces in which a caller is bound to it. With none, the binding is cluster-wide. */
export interface BoundRole {
  rules: readonly RoleRule[];
  namespaces?: GrantedNamespace[];
}

/** RoleBindings. One that is altered or listed again keeps the tenant that was found for it. */
class RoleBindingCache extends RbacCache<Binding> {
  override set(key: string, binding: Binding | undefined): void {
    const known = this.items.get(key);
    const isSame = binding !== undefined && binding.uid === known?.uid;
    super.set(key, isSame ? { ...binding, tenant: known.tenant } : binding);
  }
}

/**
 * Who may list what in one cluster, as far as we know. It is held in memory, so that a revocation counts even while
 * nothing can be stored.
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

  /** When all of it was last known to be current, or 0. */
  get confirmedAt(): number {
    return Math.min(...Object.values(this.caches).map(({ confirmedAt }) => confirmedAt));
  }

  /** Whether it still grants, though a revocation would not be heard of now. */
  get mayMissRevocations(): boolean {
    return isRecent(this) && Object.values(this.caches).some(({ isWatching }) => !isWatching);
  }

  /**
   * The roles that some subjects are bound to, cluster-wide and in the namespaces given, or else in all. A RoleBinding
   * counts only while its namespace is the one that it was seen in.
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
