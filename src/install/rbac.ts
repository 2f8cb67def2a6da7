import type {
  KubernetesObject,
  RbacV1Subject,
  V1AggregationRule,
  V1ObjectMeta,
  V1PolicyRule,
} from '@kubernetes/client-node';
import { manifest, type App, type AppIdentity } from './app.js';

const RBAC_GROUP = 'rbac.authorization.k8s.io';

/** Returns a user or group as the subject of a role binding. */
export function rbacSubject(kind: 'User' | 'Group', name: string): RbacV1Subject {
  return { apiGroup: RBAC_GROUP, kind, name };
}

/** The group of all authenticated users. On GKE that includes every Google account. */
export const ALL_AUTHENTICATED = rbacSubject('Group', 'system:authenticated');

/** Returns the app's ServiceAccount, and the roles and bindings for the least privilege that it needs. */
export function rbacObjects(
  app: App,
  { namespace, certManager }: { namespace: string; certManager?: boolean },
): KubernetesObject[] {
  const { name, permissions } = app;
  const { aggregated, kubeSystem, ownNamespace = [] } = permissions;
  const serviceAccounts: RbacV1Subject[] = [{ kind: 'ServiceAccount', name, namespace }];

  return [
    manifest(app, 'v1', 'ServiceAccount', { name, namespace }),
    ...roleWithBinding(app, 'ClusterRole', { name }, serviceAccounts, [
      ...permissions.work,
      ...(certManager ? [] : permissions.caPublishing),
    ]),
    // An aggregated role omits `rules`: the aggregation controller owns that field, so every apply would conflict.
    ...(aggregated
      ? roleWithBinding(app, 'ClusterRole', { name: aggregated.name }, serviceAccounts, {
          aggregationRule: { clusterRoleSelectors: [{ matchLabels: { [aggregated.label]: 'true' } }] },
        })
      : []),
    ...(kubeSystem
      ? roleWithBinding(app, 'Role', { name, namespace: 'kube-system' }, serviceAccounts, kubeSystem)
      : []),
    // With cert-manager the Role is empty instead of omitted, so that switching to it revokes the permission.
    ...roleWithBinding(app, 'Role', { name, namespace }, serviceAccounts, [
      ...(certManager ? [] : [watchAndPatchRuleFor('', 'secrets', app.certificateSecret)]),
      ...ownNamespace,
    ]),
  ];
}

/** Returns the Role and binding that let `readers` get the app's `readableConfigMap`, if it has one. */
export function configReadersRole(
  app: App,
  namespace: string,
  readers: RbacV1Subject[] = [ALL_AUTHENTICATED],
): KubernetesObject[] {
  const { readableConfigMap: name } = app;
  if (name === undefined) return [];
  return roleWithBinding(app, 'Role', { name, namespace }, readers, [
    rbacRuleFor('', 'configmaps', name, ['get']),
  ]);
}

/** Returns the ClusterRole and binding that let `readers` call the app, or nothing if it has no `callers`. */
export function callersRole(app: App, readers: RbacV1Subject[] = [ALL_AUTHENTICATED]): KubernetesObject[] {
  return app.callers
    ? roleWithBinding(app, 'ClusterRole', { name: `${app.name}-callers` }, readers, [app.callers.rule])
    : [];
}

/** Returns a Role or ClusterRole, and the binding that grants it to `subjects`. */
export function roleWithBinding(
  app: Pick<AppIdentity, 'name'>,
  kind: 'Role' | 'ClusterRole',
  metadata: V1ObjectMeta & { name: string },
  subjects: RbacV1Subject[],
  rules: V1PolicyRule[] | { aggregationRule: V1AggregationRule },
): KubernetesObject[] {
  return [
    manifest(app, `${RBAC_GROUP}/v1`, kind, metadata, Array.isArray(rules) ? { rules } : rules),
    manifest(app, `${RBAC_GROUP}/v1`, `${kind}Binding`, metadata, {
      roleRef: { apiGroup: RBAC_GROUP, kind, name: metadata.name },
      subjects,
    }),
  ];
}

/**
 * Returns the RBAC rule to read, watch and patch one object. `resourceNames` can restrict a list that selects by name,
 * but cannot restrict a create.
 */
export function watchAndPatchRuleFor(group: string, resource: string, name: string): V1PolicyRule {
  return rbacRuleFor(group, resource, name, ['get', 'list', 'watch', 'patch']);
}

/** Returns the RBAC rule that allows `verbs` on one named object. */
export function rbacRuleFor(group: string, resource: string, name: string, verbs: string[]): V1PolicyRule {
  return { apiGroups: [group], resources: [resource], resourceNames: [name], verbs };
}
