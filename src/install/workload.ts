import type { RuleSet } from '../engine/rule-set.js';
import { RULE_SET_HEADER } from '../engine/rules-schema.js';
import { APP_NAME, CERTIFICATE_SECRET, RULES_CONFIG_MAP } from '../webhook/names.js';
import type { JsonMap } from '../base/json.js';
import { hexDigest } from '../kubernetes/names.js';
import { toYaml } from '../yaml/output.js';
import { certManagerResources } from './cert-manager.js';
import { CLIENT_CA_KEY, deployment } from './deployment.js';
import { APP_LABELS, manifest, STATUS_PORT, WEBHOOK_PORT } from './metadata.js';
import { rbac } from './rbac.js';
import { serviceMonitor } from './service-monitor.js';
import { assertFitsConfigMap } from './size-limits.js';
import type { Tunables } from './tunables.js';

export interface WorkloadOptions {
  namespace: string;
  tunables: Tunables;
  certManager?: boolean;
  /** PEM. */
  clientCa?: string;
  /** Adds a ServiceMonitor, with these labels. */
  monitorLabels?: JsonMap;
}

/** With the strictest Pod Security level that admits our pods. */
export function namespaceManifest({ namespace: name, tunables }: WorkloadOptions): JsonMap {
  const level = tunables.network.hostNetwork ? 'privileged' : 'restricted';
  return manifest('v1', 'Namespace', {
    name,
    labels: { ...APP_LABELS, 'pod-security.kubernetes.io/enforce': level },
  });
}

/** All that runs in the namespace, and the permissions for it. */
export function workload(ruleSet: RuleSet, options: WorkloadOptions): JsonMap[] {
  const { namespace, certManager, clientCa, monitorLabels } = options;
  const metadata = { name: APP_NAME, namespace };
  const data = {
    [RULES_CONFIG_MAP.key]: toYaml({ ...RULE_SET_HEADER, rules: ruleSet.rules.map(({ source }) => source) }),
    ...(clientCa !== undefined && { [CLIENT_CA_KEY]: clientCa }),
  };
  assertFitsConfigMap(data);
  const rulesHash = hexDigest('sha256', JSON.stringify(data));
  const ports = [
    { name: 'webhook', port: WEBHOOK_PORT, targetPort: 'webhook' },
    { name: 'metrics', port: STATUS_PORT, targetPort: 'metrics' },
  ];
  const budget = {
    maxUnavailable: 1,
    unhealthyPodEvictionPolicy: 'AlwaysAllow',
    selector: { matchLabels: APP_LABELS },
  };

  return [
    ...rbac(ruleSet, options),
    manifest('v1', 'ConfigMap', { name: RULES_CONFIG_MAP.name, namespace }, { data }),
    // Shipped empty: the server fills it, and so never needs permission to create Secrets.
    ...(certManager
      ? certManagerResources(namespace)
      : [manifest('v1', 'Secret', { name: CERTIFICATE_SECRET, namespace }, { type: 'Opaque' })]),
    manifest('v1', 'Service', metadata, { spec: { selector: APP_LABELS, ports } }),
    deployment({ ...options, rulesHash, needsLookups: ruleSet.watches().length > 0 }),
    manifest('policy/v1', 'PodDisruptionBudget', metadata, { spec: budget }),
    ...(monitorLabels ? [serviceMonitor(namespace, monitorLabels)] : []),
  ];
}
