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

/** Where the installed rules are. */
export const RULES_CONFIG_MAP = { name: 'kube-usher-rules', key: 'rules.yaml' } as const;

/** Our two webhook configurations. */
export const WEBHOOK_CONFIGURATIONS = {
  // Configurations run in name order, and ours should see what the others did.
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

/** The API path of everyone's webhook configurations for a phase. */
export function configurationsPath(phase: Phase): string {
  return `/apis/admissionregistration.k8s.io/v1/${WEBHOOK_CONFIGURATIONS[phase].resource}`;
}
