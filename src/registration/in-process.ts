/** The `--in-process` setting: which rules the API server runs itself, as admission policies. */
export type InProcess = { mode: 'validation' } | { mode: 'all'; mutatingVersion: 'v1beta1' | 'v1' };

/** The label on every policy and binding. `kubectl apply` deletes nothing, so stale ones are found by this label. */
export const POLICY_LABEL = 'kube-usher.dev/policy';

/** Where a rule runs for one resource, and why. With `both`, the webhook handles the cases that the policy cannot. */
export interface Placement {
  rule: string;
  resource: string;
  runsIn: 'policy' | 'webhook' | 'both';
  reason: string;
}

/** The values of `--in-process`. Each includes the one before it. */
export const IN_PROCESS_MODES = ['validation', 'all'] as const;

/** The oldest Kubernetes minor version that serves validating policies, and each API version of mutating ones. */
export const MIN_KUBE_MINOR = { validating: 30, v1beta1: 34, v1: 36 } as const;

/** The kube-apiserver flags that enable mutating policies in `v1beta1`. */
export const BETA_API_SERVER_FLAGS =
  '--feature-gates=MutatingAdmissionPolicy=true --runtime-config=admissionregistration.k8s.io/v1beta1=true';

/**
 * Expands a mode with `v1` mutating policies, for callers to which the version does not matter. The version affects
 * only the policies' `apiVersion`.
 */
export function withDefaultPolicyVersion(mode: InProcess['mode']): InProcess {
  return mode === 'all' ? { mode, mutatingVersion: 'v1' } : { mode };
}
