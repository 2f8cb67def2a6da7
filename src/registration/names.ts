import { APP_NAME } from '../base/product.js';
import type { AppIdentity } from '../install/app.js';
import type { Phase } from '../rules/framework/phase.js';

/** The names and ports under which the webhook is installed. */
export const WEBHOOK_APP: AppIdentity = {
  name: APP_NAME,
  description: 'The kube-usher admission webhook, with its rules built in',
  port: { name: 'webhook', number: 8443 },
  metricsPort: 8080,
  certificateSecret: 'kube-usher-tls',
  hashAnnotation: 'kube-usher.dev/rules-hash',
  memory: { request: '192Mi', limit: '512Mi' },
  startupTimeoutSeconds: 60,
};

/** The ConfigMap and key that hold the installed rules. */
export const RULES_CONFIG_MAP = { name: 'kube-usher-rules', key: 'rules.yaml' } as const;

/** Our two webhook configurations. */
export const WEBHOOK_CONFIGURATIONS = {
  // Mutating configurations run in name order. The `zz-` lets ours see the changes that the others made.
  mutate: {
    name: 'zz-kube-usher',
    kind: 'MutatingWebhookConfiguration',
    resource: 'mutatingwebhookconfigurations',
  },
  validate: {
    name: 'kube-usher',
    kind: 'ValidatingWebhookConfiguration',
    resource: 'validatingwebhookconfigurations',
  },
} as const;

/** Returns the API path of the collection of all mutating, or all validating, webhook configurations. */
export function configurationsPath(phase: Phase): string {
  return `/apis/admissionregistration.k8s.io/v1/${WEBHOOK_CONFIGURATIONS[phase].resource}`;
}

/** Returns the API path of our own webhook configuration for a phase. */
export function configurationPath(phase: Phase): string {
  return `${configurationsPath(phase)}/${WEBHOOK_CONFIGURATIONS[phase].name}`;
}

/** Returns the API path of the ConfigMap that holds the installed rules. */
export function rulesConfigMapPath(namespace: string): string {
  return `/api/v1/namespaces/${namespace}/configmaps/${RULES_CONFIG_MAP.name}`;
}

/** The custom resource from which `serve --controller` takes its rules. */
export const RULE_SETS = {
  group: 'kube-usher.dev',
  version: 'v1alpha1',
  kind: 'RuleSet',
  resource: 'rulesets',
} as const;

/** The API path of all RuleSets. */
export const RULE_SETS_PATH = `/apis/${RULE_SETS.group}/${RULE_SETS.version}/${RULE_SETS.resource}`;

/** The validating webhook that checks RuleSets themselves. Only the controller registers it. */
export const RULE_SET_WEBHOOK = 'check.rulesets.kube-usher.dev';
