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
