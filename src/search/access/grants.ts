import type { Grant } from '../store/store.js';
import type { ClusterAccess } from './cluster-access.js';
import { namesAllowed, type Action } from './rbac.js';

/** Says what RBAC lets one caller do in one cluster. */
export type GrantFinder = (action: Action, isNamespaced: boolean) => Grant[];

/**
 * Reads the bindings of some subjects once, for all the resources of a query. Where a role allows the same for several
 * resources, they get the same `Grant` object, so a query need not repeat its namespaces for each. With `within`, the
 * RoleBindings of other namespaces are left out.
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

/** Whether a grant takes in all of a namespace or, with a name, that object. No namespace stands for every one. */
export function covers({ namespaces, names }: Grant, namespace?: string, name?: string): boolean {
  return (
    (!namespaces || namespaces.some((granted) => granted.name === namespace)) &&
    (!names || (name !== undefined && names.includes(name)))
  );
}
