import { APP_NAME } from '../../base/product.js';
import { manifest, type App } from '../../install/app.js';
import { rbacRuleFor, watchAndPatchRuleFor } from '../../install/rbac.js';
import { CLASSES_ROLE, CONFIGURATION_PERMISSIONS, listAndWatchRuleFor } from '../../registration/app.js';
import { MIN_KUBE_MINOR } from '../../registration/in-process.js';
import { RULE_SETS, RULES_CONFIG_MAP, WEBHOOK_APP } from '../../registration/names.js';
import { webhookConfiguration, type RegistrationOptions } from '../../registration/registration.js';
import { NAMESPACES } from '../../rules/framework/namespace.js';
import { PHASES } from '../../rules/framework/phase.js';
import { CRDS } from '../../rules/framework/selected-kinds.js';
import { ruleSetCrd } from './crd.js';

/** Kubernetes' own kinds of class. A rule that picks among others needs a ClusterRole that is aggregated to ours. */
const BUILT_IN_CLASSES = [
  { group: 'networking.k8s.io', resource: 'ingressclasses' },
  { group: 'node.k8s.io', resource: 'runtimeclasses' },
  { group: 'resource.k8s.io', resource: 'deviceclasses' },
  { group: 'scheduling.k8s.io', resource: 'priorityclasses' },
  { group: 'storage.k8s.io', resource: 'storageclasses' },
  { group: 'storage.k8s.io', resource: 'volumeattributesclasses' },
];

/**
 * Describes the controller's install. Its registration is the three objects that the controller fills. They are printed
 * empty, so that a GitOps tool sees no drift, and the controller needs no permission to create them.
 */
export function controllerApp(options: Pick<RegistrationOptions, 'namespace' | 'certManager'>): App {
  const { namespace, certManager } = options;
  return {
    ...WEBHOOK_APP,
    description: 'The kube-usher admission webhook, which takes its rules from RuleSets in the cluster',
    config: { name: `${APP_NAME}-client-ca`, files: {} },
    readableConfigMap: RULES_CONFIG_MAP.name,
    definitions: [ruleSetCrd()],
    command: ['serve', '--controller'],
    // Otherwise the namespace is that of `--cert-secret`.
    flags: certManager ? [`--install-namespace=${namespace}`] : [],
    permissions: {
      work: [
        ...[RULE_SETS, NAMESPACES, CRDS, ...BUILT_IN_CLASSES].map(listAndWatchRuleFor),
        { apiGroups: [RULE_SETS.group], resources: [`${RULE_SETS.resource}/status`], verbs: ['patch'] },
        ...CONFIGURATION_PERMISSIONS,
      ],
      caPublishing: [],
      aggregated: CLASSES_ROLE,
      ownNamespace: [
        watchAndPatchRuleFor('', 'configmaps', RULES_CONFIG_MAP.name),
        // The controller creates its Lease itself, since Argo CD leaves Leases out of what it applies.
        { apiGroups: ['coordination.k8s.io'], resources: ['leases'], verbs: ['create'] },
        rbacRuleFor('coordination.k8s.io', 'leases', WEBHOOK_APP.name, ['get', 'patch']),
      ],
    },
    hasPods: true,
    registration: [
      manifest(WEBHOOK_APP, 'v1', 'ConfigMap', { name: RULES_CONFIG_MAP.name, namespace }),
      ...PHASES.map((phase) => webhookConfiguration(phase, options)),
    ],
    minKubeMinor: MIN_KUBE_MINOR.validating,
  };
}
