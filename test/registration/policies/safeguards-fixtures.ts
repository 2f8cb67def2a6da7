import { builtIn, customKind } from '../../support/kinds.js';

export const rollouts = customKind('example.com', 'Rollout');
const apps = (kind) => ({ group: 'apps', kind, resource: `${kind.toLowerCase()}s` });
export const replicationControllers = {
  group: '',
  kind: 'ReplicationController',
  resource: 'replicationcontrollers',
};
export const WORKLOADS = [
  ...['Deployment', 'ReplicaSet', 'StatefulSet', 'DaemonSet'].map(apps),
  builtIn.jobs,
  replicationControllers,
  rollouts.match,
];

export const LABELS = 'spec.template.metadata.labels';
export const overwrite = (field, value) => ({ field, value, overwrite: true });
export const setting = (namespace, match, ...fields) => ({
  namespaces: [namespace],
  match,
  setFields: { fields },
});
const teamOfNamespace = (field) => ({ field, fromNamespace: 'metadata.labels.team', overwrite: true });
export const [deployments, pods] = [[builtIn.deployments], [builtIn.pods]];
export const RULES = [
  setting('default', WORKLOADS, overwrite(`${LABELS}.app`, 'ruled'), overwrite(`${LABELS}.tier`, 'gold')),
  setting('whole', deployments, overwrite(LABELS, { tier: 'gold' })),
  setting('lookup', deployments, teamOfNamespace(`${LABELS}.team`)),
  setting(
    'both',
    deployments,
    teamOfNamespace(`${LABELS}.team`),
    teamOfNamespace('spec.selector.matchLabels.team'),
  ),
  {
    namespaces: ['owned'],
    match: deployments,
    fillFromOwner: { field: `${LABELS}.cluster`, owner: { group: 'cluster.x-k8s.io', kind: 'Cluster' } },
  },
  setting(
    'default',
    pods,
    { field: 'spec.containers[*].envFrom', append: [{ configMapRef: { name: 'proxy' } }] },
    {
      field: 'metadata.annotations.seen',
      value: 'yes',
      when: [{ field: 'metadata.name', operator: 'In', values: ['noted'] }],
    },
  ),
  {
    namespaces: ['classes'],
    match: pods,
    selectClass: {
      selectorField: null,
      refField: 'spec.runtimeClassName',
      refFormat: 'name',
      classes: [{ group: 'node.k8s.io', kind: 'RuntimeClass', resource: 'runtimeclasses' }],
      defaultSelector: { sandbox: 'yes' },
      onNoMatch: 'deny',
    },
  },
];

export const containers = [{ name: 'shop', image: 'shop' }];
export const expression = (key, operator, ...values) => ({ matchExpressions: [{ key, operator, values }] });

export function workload({ group, kind }, selector, labels, metadata) {
  const isJob = kind === 'Job';
  return {
    apiVersion: group ? `${group}/v1` : 'v1',
    kind,
    metadata: { name: 'shop', ...metadata },
    spec: {
      ...(isJob && { manualSelector: true }),
      selector,
      template: { metadata: { labels }, spec: { containers, ...(isJob && { restartPolicy: 'Never' }) } },
    },
  };
}
