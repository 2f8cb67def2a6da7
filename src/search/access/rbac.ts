import { namespaceOf, objectKey } from '../../kubernetes/objects.js';
import type { Role, RoleBinding } from '../../kubernetes/wire.js';

// Evaluates RBAC as Kubernetes does, for the only two verbs that the index checks: `list` and `search`.

/** A verb on a resource, as in the `resourceAttributes` of a SubjectAccessReview. */
export interface Action {
  verb: 'list' | 'search';
  group: string;
  resource: string;
}

/** Returns the action of listing a resource. */
export function listActionFor({ group, resource }: Omit<Action, 'verb'>): Action {
  return { verb: 'list', group, resource };
}

/** One rule of a Role or ClusterRole. */
export type RoleRule = Record<'verbs' | 'apiGroups' | 'resources' | 'resourceNames', string[]>;

/** The cached fields of a RoleBinding or ClusterRoleBinding. RBAC snapshots store it as JSON. */
export interface Binding {
  uid: string;
  /** The binding's creationTimestamp. */
  created: string;
  /**
   * The UID and creationTimestamp of the namespace that the binding belongs to, stored under the JSON key `tenant`. A
   * RoleBinding grants nothing until this is resolved.
   */
  tenant?: { uid: string; created: string };
  /** Empty for a ClusterRoleBinding. */
  namespace: string;
  /** `namespace/name` of a Role, or the name of a ClusterRole. */
  role: string;
  roleKind: string;
  /** The users and groups, in the format of `subjectOf`. */
  subjects: string[];
}

/** Returns a subject's key. It includes the kind, so that a user cannot match a group of the same name. */
export function subjectOf(kind: 'User' | 'Group', name: string): string {
  return `${kind}:${name}`;
}

/** Returns the rules of a Role or ClusterRole that could allow `list` or `search`. */
export function rulesOfRole(role: Role): RoleRule[] {
  return (role.rules ?? [])
    .map((rule) => ({
      verbs: (rule.verbs ?? []).filter((verb) => ['*', 'list', 'search'].includes(verb)),
      apiGroups: rule.apiGroups ?? [],
      resources: rule.resources ?? [],
      resourceNames: rule.resourceNames ?? [],
    }))
    .filter(({ verbs, resources }) => verbs.length > 0 && resources.length > 0);
}

/** Reduces a binding to its cached fields, and converts ServiceAccount subjects to their usernames. */
export function readBinding(binding: RoleBinding): Binding {
  const namespace = namespaceOf(binding);
  const roleKind = binding.roleRef?.kind ?? '';
  const subjects = (binding.subjects ?? []).flatMap((subject) => {
    const [kind, name] = [subject.kind, subject.name ?? ''];
    if (kind === 'User' || kind === 'Group') return [subjectOf(kind, name)];
    const accountNamespace = subject.namespace || namespace;
    return kind === 'ServiceAccount' && accountNamespace !== ''
      ? [subjectOf('User', `system:serviceaccount:${accountNamespace}:${name}`)]
      : [];
  });
  const role = objectKey(roleKind === 'Role' ? namespace : '', binding.roleRef?.name ?? '');
  const [uid, created] = [binding.metadata?.uid ?? '', binding.metadata?.creationTimestamp ?? ''];
  return { uid, created, namespace, role, roleKind, subjects };
}

/** Returns the `resourceNames` on which the rules allow an action: empty for none, or `undefined` for all objects. */
export function namesAllowed(
  rules: readonly RoleRule[],
  { verb, group, resource }: Action,
): string[] | undefined {
  const matches = (values: string[], value: string): boolean =>
    values.includes('*') || values.includes(value);
  const matching = rules.filter(
    (rule) =>
      matches(rule.verbs, verb) && matches(rule.apiGroups, group) && matches(rule.resources, resource),
  );
  if (matching.some(({ resourceNames }) => resourceNames.length === 0)) return undefined;
  return matching.flatMap(({ resourceNames }) => resourceNames);
}
