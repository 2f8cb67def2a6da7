import type { JsonMap } from '../../base/json.js';
import { stringAt } from '../../base/paths.js';
import { isTerminating, keyOf } from '../../kubernetes/objects.js';
import type { Grant } from '../store/store.js';
import { namesAllowed, readBinding, rulesOfRole, type Action, type Binding, type RoleRule } from './rbac.js';

/** One life of a namespace. */
export interface Tenant {
  uid: string;
  /** As the API server writes it, so that two compare as text. */
  created: string;
  isTerminating: boolean;
}

/** The life of a namespace that a Namespace object stands for. */
export function tenantOf(namespace: JsonMap): Tenant {
  const [uid, created] = [
    stringAt(namespace, ['metadata', 'uid']),
    stringAt(namespace, ['metadata', 'creationTimestamp']),
  ];
  return { uid, created, isTerminating: isTerminating(namespace) };
}

/** What is kept of the objects of one kind, by `namespace/name`. */
export class Feed<Fact> {
  facts = new Map<string, Fact>();
  /** When the API server last showed that they are current, or 0. */
  confirmedAt = 0;
  /** Why they may be behind, until they are confirmed again. */
  problem?: string;
  /** Grows with each change. */
  revision = 0;

  constructor(
    readonly path: string,
    readonly reduce: (object: JsonMap) => Fact,
  ) {}

  replace(facts: Iterable<[string, Fact]>): void {
    this.facts = new Map(facts);
    this.revision++;
  }

  change(object: JsonMap, isDeleted: boolean): void {
    if (isDeleted) this.facts.delete(keyOf(object));
    else this.facts.set(keyOf(object), this.reduce(object));
    this.revision++;
  }
}

/** The uid of the namespace's present life, unless that may be an earlier one than the binding's. */
function reachedBy({ tenant }: Binding, present?: Tenant): string | undefined {
  if (!tenant || !present) return undefined;
  return present.uid === tenant.uid || present.created > tenant.created ? present.uid : undefined;
}

const RBAC = '/apis/rbac.authorization.k8s.io/v1';

/**
 * Who may list what in one cluster, as far as we know. It is held in memory, so that a revocation counts even while
 * nothing can be stored.
 */
export class ClusterAccess {
  readonly feeds = {
    namespaces: new Feed('/api/v1/namespaces', tenantOf),
    roles: new Feed(`${RBAC}/roles`, rulesOfRole),
    clusterroles: new Feed(`${RBAC}/clusterroles`, rulesOfRole),
    rolebindings: new Feed(`${RBAC}/rolebindings`, readBinding),
    clusterrolebindings: new Feed(`${RBAC}/clusterrolebindings`, readBinding),
  };

  #bySubject = new Map<string, Binding[]>();
  #indexedAt = '';

  /** When all of it was last known to be current, or 0. */
  get confirmedAt(): number {
    return Math.min(...Object.values(this.feeds).map(({ confirmedAt }) => confirmedAt));
  }

  /** What RBAC lets some subjects do. A RoleBinding reaches only the namespace's present life. */
  grantsFor(subjects: readonly string[], action: Action, isNamespaced: boolean): Grant[] {
    const { namespaces, roles, clusterroles } = this.feeds;
    const allowed = new Map<RoleRule[] | undefined, (string | undefined)[]>();
    const grants: Grant[] = [];
    for (const binding of subjects.flatMap((subject) => this.#bindingsOf(subject))) {
      const { namespace: name, role, roleKind } = binding;
      const tenant = reachedBy(binding, namespaces.facts.get(name));
      if (name !== '' && (!isNamespaced || tenant === undefined)) continue;
      const rules = (roleKind === 'Role' ? roles : clusterroles).facts.get(role);
      const names = allowed.get(rules) ?? namesAllowed(rules ?? [], action);
      allowed.set(rules, names);
      const namespace = tenant === undefined ? undefined : { name, tenant };
      if (!namespace && names.includes(undefined)) return [{}];
      for (const object of names) grants.push({ namespace, name: object });
    }
    return grants;
  }

  #bindingsOf(subject: string): Binding[] {
    const { rolebindings, clusterrolebindings } = this.feeds;
    const revision = `${rolebindings.revision} ${clusterrolebindings.revision}`;
    if (revision !== this.#indexedAt) {
      [this.#bySubject, this.#indexedAt] = [new Map<string, Binding[]>(), revision];
      for (const binding of [...clusterrolebindings.facts.values(), ...rolebindings.facts.values()])
        for (const each of binding.subjects)
          if (!this.#bySubject.get(each)?.push(binding)) this.#bySubject.set(each, [binding]);
    }
    return this.#bySubject.get(subject) ?? [];
  }
}
