import type { KubernetesObject, RbacV1Subject } from '@kubernetes/client-node';
import { manifest } from '../../install/app.js';
import type { ChartIdentity } from '../../install/helm-chart.js';
import { COLLECTOR_NAME } from '../../install/index-names.js';
import { rbacRuleFor, roleWithBinding, rbacSubject } from '../../install/rbac.js';
import { MIN_KUBE_MINOR } from './index-app.js';
import { collectorRbacRules, type CollectedResource } from './resources.js';

/** The metadata of the collector's Helm chart. */
export const COLLECTOR_CHART: ChartIdentity = {
  name: COLLECTOR_NAME,
  description: 'An account by which a kube-usher index collects this cluster',
  minKubeMinor: MIN_KUBE_MINOR,
};

/** The namespace of the collector's ServiceAccount, and how an index authenticates as it. */
export interface CollectorOptions {
  namespace: string;
  /** The users who may impersonate the ServiceAccount. */
  users: string[];
  /** Whether to add a Secret that holds a long-lived token for the ServiceAccount. */
  tokenSecret?: boolean;
}

/**
 * Builds a ServiceAccount that may list and watch the resources, and a Role that lets `users` impersonate that account
 * and nothing else.
 */
export function collectorAccount(
  resources: readonly CollectedResource[],
  { namespace, users, tokenSecret }: CollectorOptions,
): KubernetesObject[] {
  const { name } = COLLECTOR_CHART;
  const account: RbacV1Subject = { kind: 'ServiceAccount', name, namespace };
  return [
    manifest(COLLECTOR_CHART, 'v1', 'ServiceAccount', { name, namespace }),
    // After the account, because the token controller deletes a Secret whose account does not exist.
    ...(tokenSecret ? [secretForToken(name, namespace)] : []),
    ...roleWithBinding(COLLECTOR_CHART, 'ClusterRole', { name }, [account], collectorRbacRules(resources)),
    // Included even with no users, so that applying it revokes the permission from the users of an earlier apply.
    ...roleWithBinding(
      COLLECTOR_CHART,
      'Role',
      { name, namespace },
      [...new Set(users)].map((user) => rbacSubject('User', user)),
      [rbacRuleFor('', 'serviceaccounts', name, ['impersonate'])],
    ),
  ];
}

/**
 * Builds a Secret for the token controller to fill in. An API server can shorten the lifetime of a token from `kubectl
 * create token`, but not of this one.
 */
function secretForToken(account: string, namespace: string): KubernetesObject {
  const annotations = { 'kubernetes.io/service-account.name': account };
  return manifest(
    COLLECTOR_CHART,
    'v1',
    'Secret',
    { name: `${account}-token`, namespace, annotations },
    { type: 'kubernetes.io/service-account-token' },
  );
}
