import { afterAll, beforeAll, expect, test } from 'vitest';
import { rules } from '../../support/admit.js';
import { hasPodResources } from '../../support/awkward-pods.js';
import { describeWithCluster } from '../../support/cluster-suite.js';
import { builtIn } from '../../support/kinds.js';
import { rulesFlag, until } from '../../support/processes.js';

const forced = (field, value) => ({ field, value, overwrite: true });
const onPods = (...fields) => ({ match: [builtIn.pods], setFields: { fields } });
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

/** For each: the entry on Pods and its warning, what the API server makes of it (a pattern is a refusal), and the way out. */
const CASES = {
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

const LIMIT = 'spec.containers[*].resources.limits.cpu';
const capping = onPods(forced(LIMIT, '1'));
const freezing = { match: [builtIn.pods], setOnce: { fields: [LIMIT] } };

test.each(Object.entries(CASES))(
  'loading warns of %s, and not of the way out',
  (_name, { entry, warning, instead }) => {
    expect(rules(onPods(entry)).warnings).toEqual([expect.stringMatching(warning)]);
    expect(rules(onPods(entry)).warnings[0]).toMatch(
      /^rules.yaml:\d+: rules\[0\].setFields.fields\[0\].field: /,
    );
    expect(rules(instead).warnings).toEqual([]);
    expect(rules({ setFields: { fields: [entry] } }).warnings).toEqual([]);
  },
);

test.each([
  ['an overwritten limit', true, [capping]],
  ["a sidecar's whole resources", true, [onPods(forced('spec.initContainers[name=a].resources', {}))]],
  ['a request', true, [onPods(forced('spec.containers[*].resources.requests.memory', '1Gi'))]],
  ['a setOnce that only warns', true, [capping, { ...freezing, mode: 'warn' }]],
  [
    'a setOnce elsewhere',
    true,
    [
      { ...capping, namespaces: ['a'] },
      { ...freezing, namespaces: ['b'] },
    ],
  ],
  [
    'a setOnce that frees the field',
    true,
    [capping, { ...freezing, setOnce: { fields: ['spec'], except: [LIMIT] } }],
  ],
  ['a setOnce on the field', false, [capping, freezing]],
  [
    'a setOnce around the field',
    false,
    [{ ...freezing, setOnce: { fields: ['spec.containers[*].resources'] } }, capping],
  ],
  ['a default', false, [onPods({ field: LIMIT, value: '1' })]],
  [
    'what cannot be resized',
    false,
    [onPods(forced('spec.containers[*].resources.limits.ephemeral-storage', '1Gi'))],
  ],
])('with %s, a warning of /resize is %s', (_name, warns, entries) => {
  expect(rules(...entries).warnings).toEqual(
    warns ? [expect.stringMatching(/\/resize .*add a setOnce rule for spec\./)] : [],
  );
});

describeWithCluster('what the warnings say of Pods', (plane) => {
  let server;
  const containers = [{ name: 'app', image: 'app' }];
  const scoped = [
    ...Object.entries(CASES).flatMap(([name, { entry, instead }]) => [
      { ...onPods(entry), namespaces: [name] },
      { ...instead, namespaces: [`${name}-instead`] },
    ]),
    { ...capping, namespaces: ['resize', 'resize-instead'] },
    { ...freezing, namespaces: ['resize-instead'] },
  ];

  beforeAll(async () => {
    await plane.create('/apis/scheduling.k8s.io/v1/priorityclasses', {
      metadata: { name: 'low' },
      value: -10,
      preemptionPolicy: 'Never',
    });
    for (const [name, cpu] of Object.entries({ light: '10m', heavy: '1' }))
      await plane.create('/apis/node.k8s.io/v1/runtimeclasses', {
        metadata: { name },
        handler: name,
        overhead: { podFixed: { cpu } },
      });
    server = await plane.serve([rulesFlag(...scoped)]);
    for (const namespace of new Set(scoped.flatMap(({ namespaces }) => namespaces))) {
      await plane.createNamespace(namespace);
      for (const [name, more] of Object.entries({
        default: {},
        app: { automountServiceAccountToken: false },
      }))
        await plane.create(`/api/v1/namespaces/${namespace}/serviceaccounts`, {
          metadata: { name },
          imagePullSecrets: [{ name }],
          ...more,
        });
    }
    await plane.startControllers();
  });
  afterAll(() => server?.stop());

  test.each(Object.entries(CASES))(
    '%s goes wrong, and the way out works',
    async (name, { given, read, gives, wanted }) => {
      const spec = { containers, ...given };
      const { json } = await plane.send('POST', `/api/v1/namespaces/${name}/pods`, {
        metadata: { name: 'p' },
        spec,
      });
      if (gives instanceof RegExp) expect(json.message).toMatch(gives);
      else expect(read(json.spec)).toEqual(gives);

      const labels = { app: name };
      await plane.create(`/apis/apps/v1/namespaces/${name}-instead/deployments`, {
        metadata: { name: 'd' },
        spec: { selector: { matchLabels: labels }, template: { metadata: { labels }, spec } },
      });
      const pod = await until(
        async () => (await plane.get(`/api/v1/namespaces/${name}-instead/pods`)).items[0],
      );
      expect(read(pod.spec)).toEqual(wanted);
    },
  );

  // 1.30 has no /resize either.
  test.runIf(hasPodResources)('/resize passes an overwritten limit, unless setOnce freezes it', async () => {
    const resize = async (namespace) => {
      const path = `/api/v1/namespaces/${namespace}/pods`;
      const resources = { requests: { cpu: '100m' }, limits: { cpu: '2' } };
      const { spec } = await plane.create(path, {
        metadata: { name: 'p' },
        spec: { containers: [{ ...containers[0], resources }] },
      });
      expect(spec.containers[0].resources.limits.cpu).toBe('1');
      const patch = [{ op: 'replace', path: '/spec/containers/0/resources/limits/cpu', value: '8' }];
      return (await plane.send('PATCH', `${path}/p/resize`, patch, 'json')).json;
    };
    expect((await resize('resize')).spec.containers[0].resources.limits.cpu).toBe('8');
    expect((await resize('resize-instead')).message).toMatch(/limits.cpu: Invalid value.*immutable/);
  });
});
