import type { RuleSet } from '../engine/rule-set.js';
import {
  APP_NAME,
  CERTIFICATE_SECRET,
  RULES_CONFIG_MAP,
  WEBHOOK_CONFIGURATIONS,
} from '../webhook/names.js';
import type { JsonMap } from '../base/json.js';
import { manifest } from './metadata.js';

const RBAC = 'rbac.authorization.k8s.io';
/** `resourceNames` narrows list and watch too, since the server asks by name. It cannot narrow create. */
const KEEP_CURRENT = ['get', 'list', 'watch', 'patch'];

export function rbac(
  ruleSet: RuleSet,
  { namespace, certManager }: { namespace: string; certManager?: boolean },
): JsonMap[] {
  const server = { kind: 'ServiceAccount', name: APP_NAME, namespace };
  const everyone = { apiGroup: RBAC, kind: 'Group', name: 'system:authenticated' };
  const lookups = ruleSet
    .watches()
    .map(({ group, resource }) => ({ apiGroups: [group], resources: [resource], verbs: ['list', 'watch'] }));
  const caBundles = Object.values(WEBHOOK_CONFIGURATIONS).map(({ resource, name }) =>
    byName('admissionregistration.k8s.io', resource, name, KEEP_CURRENT),
  );
  const secret = byName('', 'secrets', CERTIFICATE_SECRET, KEEP_CURRENT);

  return [
    manifest('v1', 'ServiceAccount', { name: APP_NAME, namespace }),
    ...grant('ClusterRole', { name: APP_NAME }, server, certManager ? lookups : [...lookups, ...caBundles]),
    // Left empty rather than out, so that a switch to cert-manager takes the permission away.
    ...grant('Role', { name: APP_NAME, namespace }, server, certManager ? [] : [secret]),
    // `find` and `backfill` read the rules as whoever runs them.
    ...grant('Role', { name: RULES_CONFIG_MAP.name, namespace }, everyone, [
      byName('', 'configmaps', RULES_CONFIG_MAP.name, ['get']),
    ]),
  ];
}

function byName(group: string, resource: string, name: string, verbs: string[]): JsonMap {
  return { apiGroups: [group], resources: [resource], resourceNames: [name], verbs };
}

function grant(
  kind: 'Role' | 'ClusterRole',
  metadata: { name: string; namespace?: string },
  subject: JsonMap,
  rules: JsonMap[],
): JsonMap[] {
  return [
    manifest(`${RBAC}/v1`, kind, metadata, { rules }),
    manifest(`${RBAC}/v1`, `${kind}Binding`, metadata, {
      roleRef: { apiGroup: RBAC, kind, name: metadata.name },
      subjects: [subject],
    }),
  ];
}
