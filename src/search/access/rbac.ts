import { namespaceOf, objectKey } from '../../kubernetes/objects.js';
import type { Role, RoleBinding } from '../../kubernetes/wire.js';

// RBAC as Kubernetes evaluates it, for the two verbs that matter here.

/** What is asked for. */
export interface Action {
  verb: 'list' | 'search';
  group: string;
  resource: string;
}

/** The action of listing a resource. */
export function listActionFor({ group, resource }: Omit<Action, 'verb'>): Action {
  return { verb: 'list', group, resource };
}

/** One rule of a Role or ClusterRole. */
export type RoleRule = Record<'verbs' | 'apiGroups' | 'resources' | 'resourceNames', string[]>;

/** What is kept of a RoleBinding or ClusterRoleBinding. */
export interface Binding {
  uid: string;
  /** Its creationTimestamp. */
  created: string;
  /** The life of its namespace that it belongs to. Until that is known, a RoleBinding grants nothing. */
  tenant?: { uid: string; created: string };
  /** Empty for a ClusterRoleBinding. */
  namespace: string;
  /** `namespace/name` of a Role, or the name of a ClusterRole. */
  role: string;
  roleKind: string;
  /** Each as `subjectOf` writes it. */
  subjects: string[];
}

/** One text for a user or a group, so that neither can pass for the other. */
export function subjectOf(kind: 'User' | 'Group', name: string): string {
  return `${kind}:${name}`;
}

/** The rules of a Role or ClusterRole that could allow one of our verbs. */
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

/** A binding, with its service accounts as the users that they are. */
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

/** The names of the objects for which some rules allow an action. `undefined` stands for every name. */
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
