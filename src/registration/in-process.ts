/** What the API server is to do by itself, through admission policies. */
export type InProcess = { mode: 'validation' } | { mode: 'all'; mutatingVersion: 'v1beta1' | 'v1' };

/** The label of every policy and binding. `kubectl apply` deletes nothing, so old ones are found by it. */
export const POLICY_LABEL = 'kube-usher.dev/policy';

/** Where a rule runs on one resource. With `both`, the webhook is called for what a policy leaves. */
export interface Placement {
  rule: string;
  resource: string;
  runsIn: 'policy' | 'webhook' | 'both';
  reason: string;
}

/** The values of `--in-process`. Each does all that the one before it does. */
export const IN_PROCESS_MODES = ['validation', 'all'] as const;

/** The first Kubernetes 1.x that serves validating policies, and each version of mutating ones. */
export const MIN_KUBE_MINOR = { validating: 30, v1beta1: 34, v1: 36 } as const;

/** What an API server needs to serve mutating policies in `v1beta1`. */
export const BETA_API_SERVER_FLAGS =
  '--feature-gates=MutatingAdmissionPolicy=true --runtime-config=admissionregistration.k8s.io/v1beta1=true';

/** A mode where the version of its policies does not matter: it changes their `apiVersion` and nothing else. */
export function withDefaultPolicyVersion(mode: InProcess['mode']): InProcess {
  return mode === 'all' ? { mode, mutatingVersion: 'v1' } : { mode };
}
