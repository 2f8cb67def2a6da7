import { builtIn } from '../../support/kinds.js';

export const forced = (field, value) => ({ field, value, overwrite: true });
export const onPods = (...fields) => ({ match: [builtIn.pods], setFields: { fields } });
const onTemplates = (entry) => ({
  match: [builtIn.deployments],
  setFields: { fields: [{ ...entry, field: `spec.template.${entry.field}` }] },
});
const accounts = { group: '', kind: 'ServiceAccount', resource: 'serviceaccounts' };
const names = (list = []) => list.map(({ name }) => name.replace(/^kube-api-access-.*/, 'token'));

const LOW = { field: 'spec.priorityClassName', value: 'low' };
const ACCOUNT = { field: 'spec.serviceAccountName', value: 'app' };
const NO_TOKEN = { field: 'spec.automountServiceAccountToken', value: false };
const [TOLERATION, VOLUME, MOUNT] = [
  { key: 'batch', operator: 'Exists' },
  { name: 'tmp', emptyDir: {} },
  { name: 'tmp', mountPath: '/tmp' },
];
const MOUNTS = 'spec.containers[*].volumeMounts';

/**
 * Each case has a setFields `entry` on Pods, its `warning`, and what the API server `gives` for it (a RegExp means a
 * refusal). `instead` is the rule that the warning recommends, and `wanted` is its result.
 */
export const CASES = {
  class: {
    entry: LOW,
    warning: /refuses it .*template$/,
    read: (spec) => spec.priority,
    gives: /computed -10/,
    instead: onTemplates(LOW),
    wanted: -10,
  },
  'class-with-priority': {
    entry: forced(LOW.field, 'low'),
    warning: /refuses it/,
    read: (spec) => spec.priority,
    gives: /computed -10/,
    instead: onPods(
      forced(LOW.field, 'low'),
      forced('spec.priority', -10),
      forced('spec.preemptionPolicy', 'Never'),
    ),
    wanted: -10,
  },
  priority: {
    entry: forced('spec.priority', -10),
    warning: /set priorityClassName$/,
    read: (spec) => spec.priority,
    gives: /computed 0/,
    instead: onTemplates(LOW),
    wanted: -10,
  },
  preemption: {
    entry: { field: 'spec.preemptionPolicy', value: 'Never' },
    warning: /set priorityClassName$/,
    read: (spec) => spec.preemptionPolicy,
    gives: 'PreemptLowerPriority',
    instead: onTemplates(LOW),
    wanted: 'Never',
  },
  overhead: {
    entry: { field: 'spec.overhead.cpu', value: '1' },
    warning: /set runtimeClassName$/,
    read: (spec) => spec.overhead,
    gives: /Overhead set without/,
    instead: onPods({ field: 'spec.runtimeClassName', value: 'heavy' }),
    wanted: { cpu: '1' },
  },
  runtime: {
    entry: forced('spec.runtimeClassName', 'heavy'),
    given: { runtimeClassName: 'light' },
    warning: /another overhead; .*template$/,
    read: (spec) => spec.overhead,
    gives: /Overhead doesn't match/,
    instead: onTemplates(forced('spec.runtimeClassName', 'heavy')),
    wanted: { cpu: '1' },
  },
  account: {
    entry: ACCOUNT,
    warning: /never absent; .*template$/,
    read: (spec) => spec.serviceAccountName,
    gives: 'default',
    instead: onTemplates(ACCOUNT),
    wanted: 'app',
  },
  'forced-account': {
    entry: forced(ACCOUNT.field, 'app'),
    warning: /keeps the image pull secrets/,
    read: (spec) => names([...spec.imagePullSecrets, ...(spec.volumes ?? [])]),
    gives: ['default', 'token'],
    instead: onTemplates(forced(ACCOUNT.field, 'app')),
    wanted: ['app'],
  },
  alias: {
    entry: forced('spec.serviceAccount', 'app'),
    warning: /set serviceAccountName$/,
    read: (spec) => spec.serviceAccountName,
    gives: 'default',
    instead: onTemplates(ACCOUNT),
    wanted: 'app',
  },
  token: {
    entry: NO_TOKEN,
    warning: /leaves it mounted; .*template/,
    read: (spec) => names(spec.volumes),
    gives: ['token'],
    instead: onTemplates(NO_TOKEN),
    wanted: [],
  },
  'token-of-account': {
    entry: forced(NO_TOKEN.field, false),
    warning: /on the ServiceAccount$/,
    read: (spec) => names(spec.volumes),
    gives: ['token'],
    instead: {
      match: [accounts],
      setFields: { fields: [{ field: 'automountServiceAccountToken', value: false }] },
    },
    wanted: [],
  },
  tolerations: {
    entry: { field: 'spec.tolerations', value: [TOLERATION] },
    warning: /use append$/,
    read: (spec) => spec.tolerations.some(({ key }) => key === 'batch'),
    gives: false,
    instead: onPods({ field: 'spec.tolerations', append: [TOLERATION] }),
    wanted: true,
  },
  volumes: {
    entry: forced('spec.volumes', [VOLUME]),
    warning: /use append$/,
    read: (spec) => names(spec.volumes),
    gives: /Not found: "kube-api-access/,
    instead: onPods({ field: 'spec.volumes', append: [VOLUME] }),
    wanted: ['token', 'tmp'],
  },
  mounts: {
    entry: { field: MOUNTS, value: [MOUNT] },
    given: { volumes: [VOLUME] },
    warning: /use append$/,
    read: (spec) => names(spec.containers[0].volumeMounts),
    gives: ['token'],
    instead: onPods({ field: MOUNTS, append: [MOUNT] }),
    wanted: ['token', 'tmp'],
  },
};

export const LIMIT = 'spec.containers[*].resources.limits.cpu';
export const capping = onPods(forced(LIMIT, '1'));
export const freezing = { match: [builtIn.pods], setOnce: { fields: [LIMIT] } };
