/** The name of the Deployment, Service and ServiceAccount, and the default namespace. */
export const APP_NAME = 'kube-usher';

export const RULES_CONFIG_MAP = { name: 'kube-usher-rules', key: 'rules.yaml' } as const;
export const CERTIFICATE_SECRET = 'kube-usher-tls';

export type Phase = 'mutate' | 'validate';
export const PHASES: readonly Phase[] = ['mutate', 'validate'];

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

export function configurationsPath(phase: Phase): string {
  return `/apis/admissionregistration.k8s.io/v1/${WEBHOOK_CONFIGURATIONS[phase].resource}`;
}

/** Where no rule applies: an outage must not keep the cluster, or the webhook itself, from recovering. */
export function protectedNamespaces(installNamespace?: string): string[] {
  return installNamespace === undefined ? ['kube-system'] : ['kube-system', installNamespace];
}

export function serviceDnsNames(namespace: string): string[] {
  const service = `${APP_NAME}.${namespace}`;
  return [`${service}.svc`, `${service}.svc.cluster.local`, service, APP_NAME];
}
