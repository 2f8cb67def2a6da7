import type { Json, JsonMap } from '../base/json.js';
import { manifest, type App, type AppIdentity } from './app.js';

const RBAC = 'rbac.authorization.k8s.io';

/** A user or a group, as the subject of a binding. */
export function subject(kind: 'User' | 'Group', name: string): JsonMap {
  return { apiGroup: RBAC, kind, name };
}

/** The subject that stands for anyone who has logged in. On GKE that is every Google account. */
export const EVERYONE = subject('Group', 'system:authenticated');

/** The app's account, and the least that it needs. */
export function rbac(
  app: App,
  { namespace, certManager }: { namespace: string; certManager?: boolean },
): JsonMap[] {
  const { name, permissions } = app;
  const { aggregated, system } = permissions;
  const server = [{ kind: 'ServiceAccount', name, namespace }];

  return [
    manifest(app, 'v1', 'ServiceAccount', { name, namespace }),
    ...grant(app, 'ClusterRole', { name }, server, [
      ...permissions.work,
      ...(certManager ? [] : permissions.publishing),
    ]),
    // It has no `rules`: a controller owns them, and would conflict with every apply.
    ...(aggregated
      ? grant(app, 'ClusterRole', { name: aggregated.name }, server, {
          aggregationRule: { clusterRoleSelectors: [{ matchLabels: { [aggregated.label]: 'true' } }] },
        })
      : []),
    ...(system ? grant(app, 'Role', { name, namespace: 'kube-system' }, server, system) : []),
    // Left empty rather than out, so that a switch to cert-manager takes the permission away.
    ...grant(
      app,
      'Role',
      { name, namespace },
      server,
      certManager ? [] : [keepingCurrent('', 'secrets', app.certificateSecret)],
    ),
  ];
}

/** Lets some subjects read the app's ConfigMap. */
export function configReaders(app: App, namespace: string, readers: Json = [EVERYONE]): JsonMap[] {
  const { name } = app.config;
  return grant(app, 'Role', { name, namespace }, readers, [allowedOn('', 'configmaps', name, ['get'])]);
}

/** Lets some subjects ask the app, if it has callers. */
export function callersRole(app: App, readers: Json = [EVERYONE]): JsonMap[] {
  return app.callers
    ? grant(app, 'ClusterRole', { name: `${app.name}-callers` }, readers, [app.callers.rule])
    : [];
}

/** A role, and the binding that gives it to some subjects. */
export function grant(
  app: Pick<AppIdentity, 'name'>,
  kind: 'Role' | 'ClusterRole',
  metadata: JsonMap & { name: string },
  subjects: Json,
  rules: JsonMap[] | { aggregationRule: JsonMap },
): JsonMap[] {
  return [
    manifest(app, `${RBAC}/v1`, kind, metadata, Array.isArray(rules) ? { rules } : rules),
    manifest(app, `${RBAC}/v1`, `${kind}Binding`, metadata, {
      roleRef: { apiGroup: RBAC, kind, name: metadata.name },
      subjects,
    }),
  ];
}

/** The RBAC rule to follow and patch one object. `resourceNames` narrows a list that asks by name, but no create. */
export function keepingCurrent(group: string, resource: string, name: string): JsonMap {
  return allowedOn(group, resource, name, ['get', 'list', 'watch', 'patch']);
}

/** The RBAC rule for some verbs on one object. */
export function allowedOn(group: string, resource: string, name: string, verbs: string[]): JsonMap {
  return { apiGroups: [group], resources: [resource], resourceNames: [name], verbs };
}
