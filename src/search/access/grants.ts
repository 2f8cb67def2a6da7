import type { Grant } from '../store/store.js';
import type { ClusterAccess } from './cluster-access.js';
import { namesAllowed, type Action } from './rbac.js';

/** Returns the grants that one cluster's RBAC gives one caller for an action. */
export type GrantFinder = (action: Action, isNamespaced: boolean) => Grant[];

/**
 * Creates a `GrantFinder` that looks up the subjects' bindings once, for all the resources of a query. Where a role
 * allows the same for several resources, they share one `Grant` object, so the query need not repeat its namespaces for
 * each. With `within`, RoleBindings in other namespaces are ignored.
 */
export function grantFinder(
  access: ClusterAccess | undefined,
  subjects: readonly string[],
  within?: readonly string[],
): GrantFinder {
  const roles = (access?.rolesOf(subjects, within) ?? []).map((role) => ({
    role,
    grants: new Map<string, Grant>(),
  }));
  return (action, isNamespaced) => {
    const found: Grant[] = [];
    for (const { role, grants } of roles) {
      const { rules, namespaces } = role;
      const names = namespaces && !isNamespaced ? [] : namesAllowed(rules, action);
      if (names?.length === 0) continue;
      if (!names && !namespaces) return [{}];
      const key = names ? JSON.stringify(names) : '';
      const grant = grants.get(key) ?? { namespaces, names };
      grants.set(key, grant);
      found.push(grant);
    }
    return found;
  };
}

/**
 * Checks whether a grant covers a whole namespace or, given `name`, that one object. Omit `namespace` to check for a
 * cluster-wide grant.
 */
export function covers({ namespaces, names }: Grant, namespace?: string, name?: string): boolean {
  return (
    (!namespaces || namespaces.some((granted) => granted.name === namespace)) &&
    (!names || (name !== undefined && names.includes(name)))
  );
}
