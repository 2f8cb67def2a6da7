import type { JsonMap } from '../../base/json.js';
import { manifest } from '../../install/app.js';
import type { ChartIdentity } from '../../install/helm-chart.js';
import { COLLECTOR_NAME } from '../../install/index-names.js';
import { allowedOn, grant } from '../../install/rbac.js';
import { OLDEST_MINOR } from './index-app.js';
import { collectingRules, type Collected } from './resources.js';

/** What the collector's chart says of itself. */
export const COLLECTOR_CHART: ChartIdentity = {
  name: COLLECTOR_NAME,
  description: 'An account by which a kube-usher index collects this cluster',
  firstMinor: OLDEST_MINOR,
};

/** An account that may collect some resources, and a role that lets some users impersonate it and nothing else. */
export function collectorAccount(
  resources: readonly Collected[],
  namespace: string,
  users: string[],
): JsonMap[] {
  const { name } = COLLECTOR_CHART;
  const account = { kind: 'ServiceAccount', name, namespace };
  return [
    manifest(COLLECTOR_CHART, 'v1', 'ServiceAccount', { name, namespace }),
    ...grant(COLLECTOR_CHART, 'ClusterRole', { name }, [account], collectingRules(resources)),
    // Printed with no users too, so that an apply takes the right from those of an earlier one.
    ...grant(
      COLLECTOR_CHART,
      'Role',
      { name, namespace },
      [...new Set(users)].map((user) => ({
        apiGroup: 'rbac.authorization.k8s.io',
        kind: 'User',
        name: user,
      })),
      [allowedOn('', 'serviceaccounts', name, ['impersonate'])],
    ),
  ];
}
