import { beforeAll, expect, test } from 'vitest';
import { admit, rules } from '../../support/admit.js';
import { describeWithMutatingPolicies, MODE_FLAGS } from '../../support/in-process-install.js';
import { builtIn, customKind, ownedBy } from '../../support/kinds.js';
import { rulesFlag, startServer, until } from '../../support/processes.js';
import { numbered } from '../../support/sized.js';

// Valid rules that random ones seldom are. The webhook is dead, so a policy gives the engine's result or the write fails.

const things = customKind('example.com', 'Thing');
const globals = customKind('example.com', 'Global', { namespaced: false });
const quotas = { group: '', kind: 'ResourceQuota', resource: 'resourcequotas' };
const setting = (...fields) => ({ setFields: { fields } });
const container = { name: 'c', image: 'c', tty: true, stdin: true };
const pod = { containers: [container], initContainers: [{ ...container, name: 'i' }] };
const workingDir = (list, value, flag) => ({
  field: `spec.${list}[*].workingDir`,
  value,
  when: [{ field: `spec.${list}[*].${flag}`, operator: 'Exists' }],
});
const filtered = (depth, leaf) =>
  depth === 0 ? leaf : { l: [{ name: 'b' }, { name: 'a', ...filtered(depth - 1, leaf) }] };

/** Each case has a kind, a spec, and rules. It gets a namespace of its own. */
const CASES = {
  'a number as the fallback of an annotation': [
    things.match,
    {},
    setting({ field: 'spec.size', fromNamespace: 'metadata.annotations.size', value: 3 }),
  ],
  'a table of labels and annotations': [
    things.match,
    {},
    setting(
      ...numbered(6, (nth) => ({
        field: `spec.n${nth}`,
        fromNamespace: `metadata.${nth % 2 ? 'labels' : 'annotations'}.k${nth}`,
        value: 3,
      })),
    ),
  ],
  'a source that its kind cannot have': [
    things.match,
    {},
    setting({ field: 'spec.x', from: 'metadata.name.x', value: false, overwrite: true }),
  ],
  'a source behind three filters': [
    things.match,
    filtered(3, { v: 1 }),
    setting({ field: 'spec.x', from: `spec${'.l[name=a]'.repeat(3)}.v` }),
  ],
  'a parent that an index needs too': [
    things.match,
    undefined,
    setting(
      { field: 'spec.l[0].v', value: 1, when: [{ field: 'spec.l', operator: 'Exists' }] },
      { field: 'spec.w', value: 1 },
    ),
  ],
  'a number for a quantity, which a label then copies': [
    quotas,
    { hard: {} },
    setting({ field: 'spec.hard.pods', value: 10 }),
    { copyToLabels: { fields: [{ field: 'spec.hard.pods', label: 'pods' }] } },
  ],
  'a number for a quantity, which a when then reads': [
    builtIn.pods,
    pod,
    setting(
      { field: 'spec.containers[*].resources.limits.cpu', value: 1 },
      {
        field: 'spec.containers[*].workingDir',
        value: '/a',
        when: [{ field: 'spec.containers[*].resources.limits.cpu', operator: 'NotIn', values: [1] }],
      },
    ),
  ],
  'sibling lists that take turns': [
    builtIn.pods,
    pod,
    setting(
      workingDir('initContainers', '/a', 'tty'),
      workingDir('containers', '/b', 'stdin'),
      workingDir('initContainers', '/b', 'stdin'),
      workingDir('containers', '/a', 'tty'),
    ),
  ],
};
const namespaceOf = (title) => title.replaceAll(/\W+/g, '-');
const RULES = [
  ...Object.entries(CASES).flatMap(([title, [kind, , ...list]]) =>
    list.map((rule) => ({ ...rule, match: [kind], namespaces: [namespaceOf(title)] })),
  ),
  {
    match: [builtIn.pods],
    namespaces: ['default'],
    copyToLabels: { fields: [{ fromNamespace: 'metadata.labels.team', label: 'team', default: 'none' }] },
  },
  {
    match: [things.match],
    namespaces: ['default'],
    fillFromOwner: {
      field: 'spec.owner',
      owner: { group: 'cluster.x-k8s.io', kind: 'Cluster' },
      dropOwner: true,
    },
  },
  {
    match: [builtIn.jobs],
    namespaces: ['default'],
    ...setting({ field: 'spec.template.spec.hostname', value: 'a' }),
  },
  {
    match: [globals.match],
    namespaceSelector: { matchLabels: { tier: 'a' } },
    ...setting({ field: 'spec.a', value: 1 }),
  },
  {
    match: [globals.match],
    namespaceSelector: { matchLabels: { tier: 'b' } },
    copyToLabels: { encoding: 'sha224', fields: ['spec.b'] },
  },
];

describeWithMutatingPolicies('a mutating policy', (plane) => {
  function create({ group, resource }, object) {
    const path = `${group ? `/apis/${group}` : '/api'}/v1/namespaces/${object.metadata.namespace}/${resource}?dryRun=All`;
    // A policy answers 503 until the API server has the OpenAPI of a new kind.
    return until(async () => {
      const answer = await plane.send('POST', path, object);
      return answer.status !== 503 && answer;
    });
  }

  beforeAll(async () => {
    await plane.define(things, globals);
    await plane.create(globals.path(), globals.object('stale', { a: 1, b: 'unlabelled' }));
    for (const name of [...Object.keys(CASES).map(namespaceOf), 'default']) {
      await plane.send('POST', '/api/v1/namespaces', { metadata: { name } });
      await plane.create(`/api/v1/namespaces/${name}/serviceaccounts`, {
        metadata: { name: 'default' },
        automountServiceAccountToken: false,
      });
    }
    const server = await startServer();
    await server.stop();
    await plane.register(server, [rulesFlag(...RULES), ...MODE_FLAGS.all]);
    await plane.policiesSettled();
  });

  test.each(Object.entries(CASES))('does what the engine does with %s', async (title, [kind, spec]) => {
    const name = namespaceOf(title);
    const object = {
      apiVersion: kind.group ? `${kind.group}/v1` : 'v1',
      kind: kind.kind,
      metadata: { name: 'o', namespace: name },
      spec,
    };
    const objects = [{ apiVersion: 'v1', kind: 'Namespace', metadata: { name } }];
    const ruled = (await admit(rules(...RULES), JSON.parse(JSON.stringify(object)), { objects })).object;
    const [got, wanted] = [await create(kind, object), await create(kind, ruled)];
    expect(got.status, got.text).toBe(201);
    expect(ruled.spec).not.toEqual(spec);
    expect([got.json.metadata.labels, got.json.spec]).toEqual([
      wanted.json.metadata.labels,
      wanted.json.spec,
    ]);
  });

  test('leaves a long record of written labels to the webhook, even for a trusted label', async () => {
    const annotations = { 'kube-usher.dev/written-labels': numbered(600, (nth) => `${nth % 10}=`).join() };
    const metadata = {
      name: 'o',
      namespace: 'default',
      annotations,
      ownerReferences: [{ ...ownedBy('x'), controller: true }],
    };
    expect((await create(builtIn.pods, { metadata, spec: pod })).text).toContain('connection refused');
  });

  test('drops an owner that is named twice', async () => {
    const owners = [ownedBy('x'), ownedBy('y'), { ...ownedBy('x'), uid: 'again' }];
    await until(
      async () =>
        (await plane.send('POST', things.path(), things.object('o', { owner: 'x' }))).status === 201,
    );
    const { json } = await plane.merge(things.path('o'), { metadata: { ownerReferences: owners } });
    expect(json.metadata.ownerReferences).toEqual([ownedBy('y')]);
  });

  test('leaves it to the webhook to restore the template of a Job that has a controller', async () => {
    const path = '/apis/batch/v1/namespaces/default/jobs';
    const template = { spec: { containers: [container], restartPolicy: 'Never', hostname: 'own' } };
    const metadata = { name: 'o', ownerReferences: [{ ...ownedBy('x'), controller: true }] };
    await plane.create(path, { metadata, spec: { template } });
    const { text } = await plane.merge(`${path}/o`, { spec: { template: { spec: { hostname: null } } } });
    expect(text).toContain('connection refused');
  });

  test('calls when an apply gives null for a label that a rule owns, which would be stored as ""', async () => {
    const object = globals.object('null-label', { a: 1 });
    await until(async () => (await plane.send('POST', globals.path(), object)).status === 201);
    const applied = { ...object, metadata: { name: 'null-label', labels: { 'spec.b': null } } };
    const { text } = await plane.send(
      'PATCH',
      `${globals.path('null-label')}?fieldManager=a`,
      applied,
      'apply',
    );
    expect(text).toContain('connection refused');
  });

  test('calls for a stale label of a cluster-scoped object, which rival selectors both take in', async () => {
    const { text } = await until(async () => {
      const answer = await plane.merge(globals.path('stale'), { spec: { a: 2 } });
      return answer.status !== 503 && answer;
    });
    expect(text).toContain('connection refused');
  });
});
