import type {
  KubernetesObject,
  RbacV1Subject,
  V1AggregationRule,
  V1ObjectMeta,
  V1PolicyRule,
} from '@kubernetes/client-node';
import { manifest, type App, type AppIdentity } from './app.js';

const RBAC_GROUP = 'rbac.authorization.k8s.io';

/** A user or a group, as the subject of a binding. */
export function rbacSubject(kind: 'User' | 'Group', name: string): RbacV1Subject {
  return { apiGroup: RBAC_GROUP, kind, name };
}

/** The subject that stands for anyone who has logged in. On GKE that is every Google account. */
export const ALL_AUTHENTICATED = rbacSubject('Group', 'system:authenticated');

/** The app's account, and the least that it needs. */
export function rbacObjects(
  app: App,
  { namespace, certManager }: { namespace: string; certManager?: boolean },
): KubernetesObject[] {
  const { name, permissions } = app;
  const { aggregated, kubeSystem } = permissions;
  const serviceAccounts: RbacV1Subject[] = [{ kind: 'ServiceAccount', name, namespace }];

  return [
    manifest(app, 'v1', 'ServiceAccount', { name, namespace }),
    ...roleWithBinding(app, 'ClusterRole', { name }, serviceAccounts, [
      ...permissions.work,
      ...(certManager ? [] : permissions.caPublishing),
    ]),
    // It has no `rules`: a controller owns them, and would conflict with every apply.
    ...(aggregated
      ? roleWithBinding(app, 'ClusterRole', { name: aggregated.name }, serviceAccounts, {
          aggregationRule: { clusterRoleSelectors: [{ matchLabels: { [aggregated.label]: 'true' } }] },
        })
      : []),
    ...(kubeSystem
      ? roleWithBinding(app, 'Role', { name, namespace: 'kube-system' }, serviceAccounts, kubeSystem)
      : []),
    // Left empty rather than out, so that a switch to cert-manager takes the permission away.
    ...roleWithBinding(
      app,
      'Role',
      { name, namespace },
      serviceAccounts,
      certManager ? [] : [watchAndPatchRuleFor('', 'secrets', app.certificateSecret)],
    ),
  ];
}

/** Lets some subjects read the app's ConfigMap. */
export function configReadersRole(
  app: App,
  namespace: string,
  readers: RbacV1Subject[] = [ALL_AUTHENTICATED],
): KubernetesObject[] {
  const { name } = app.config;
  return roleWithBinding(app, 'Role', { name, namespace }, readers, [
    rbacRuleFor('', 'configmaps', name, ['get']),
  ]);
}

/** Lets some subjects ask the app, if it has callers. */
export function callersRole(app: App, readers: RbacV1Subject[] = [ALL_AUTHENTICATED]): KubernetesObject[] {
  return app.callers
    ? roleWithBinding(app, 'ClusterRole', { name: `${app.name}-callers` }, readers, [app.callers.rule])
    : [];
}

/** A role, and the binding that gives it to some subjects. */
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

/** The RBAC rule to follow and patch one object. `resourceNames` narrows a list that asks by name, but no create. */
export function watchAndPatchRuleFor(group: string, resource: string, name: string): V1PolicyRule {
  return rbacRuleFor(group, resource, name, ['get', 'list', 'watch', 'patch']);
}

/** The RBAC rule for some verbs on one object. */
export function rbacRuleFor(group: string, resource: string, name: string, verbs: string[]): V1PolicyRule {
  return { apiGroups: [group], resources: [resource], resourceNames: [name], verbs };
}
