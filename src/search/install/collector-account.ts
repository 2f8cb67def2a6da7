import type { KubernetesObject, RbacV1Subject } from '@kubernetes/client-node';
import { manifest } from '../../install/app.js';
import type { ChartIdentity } from '../../install/helm-chart.js';
import { COLLECTOR_NAME } from '../../install/index-names.js';
import { rbacRuleFor, roleWithBinding, rbacSubject } from '../../install/rbac.js';
import { MIN_KUBE_MINOR } from './index-app.js';
import { collectorRbacRules, type CollectedResource } from './resources.js';

/** What the collector's chart says of itself. */
export const COLLECTOR_CHART: ChartIdentity = {
  name: COLLECTOR_NAME,
  description: 'An account by which a kube-usher index collects this cluster',
  minKubeMinor: MIN_KUBE_MINOR,
};

/** Where the collector's account is, and how an index comes to act as it. */
export interface CollectorOptions {
  namespace: string;
  /** Those who may impersonate it. */
  users: string[];
  /** Adds a Secret for its token. */
  tokenSecret?: boolean;
}

/** An account that may collect some resources, and a role that lets some users impersonate it and nothing else. */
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
    // Printed with no users too, so that an apply takes the right from those of an earlier one.
    ...roleWithBinding(
      COLLECTOR_CHART,
      'Role',
      { name, namespace },
      [...new Set(users)].map((user) => rbacSubject('User', user)),
      [rbacRuleFor('', 'serviceaccounts', name, ['impersonate'])],
    ),
  ];
}

/** The token controller fills this Secret. An API server can shorten only the tokens of `kubectl create token`. */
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
