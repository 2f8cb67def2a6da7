import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { CREATED_BY_PUT } from '../../src/webhook/rename-safety.js';
import { describeWithCluster } from '../support/cluster-suite.js';
import { builtIn, customKind, ownedBy, widgets } from '../support/kinds.js';
import { rulesFlag } from '../support/processes.js';

const versioned = customKind('example.com', 'Versioned', { versions: { v1: {}, v2: {} } });
const FROZEN = { labels: { team: 'a' }, annotations: { team: 'a' } };
const pinnedTo = (version) => ({ match: [{ ...versioned.match, version }], setOnce: { fields: ['spec.a'] } });
const RULES = [
  {
    match: [builtIn.services, builtIn.namespaces, widgets.match],
    setOnce: { fields: ['metadata.labels.team', 'metadata.annotations.team', 'spec.id', 'spec.nested'] },
  },
  { match: [builtIn.pods], setOnce: { fields: ['spec'] } },
  { copyToLabels: { fields: [{ field: 'spec.count', label: 'count' }] } },
  {
    match: [builtIn.configMaps],
    fillFromOwner: { field: 'data.cluster', owner: { group: 'cluster.x-k8s.io', kind: 'Cluster' } },
  },
];

describeWithCluster('ways round a rule', (plane) => {
  let server;
  const configMaps = '/api/v1/namespaces/default/configmaps';
  const flag = rulesFlag(...RULES, pinnedTo('v1'));
  beforeAll(async () => {
    await plane.define(widgets, versioned);
    for (const immutable of [true, false])
      await plane.create(configMaps, {
        metadata: { name: `${immutable}`, ownerReferences: [ownedBy('prod')] },
        immutable,
      });
    server = await plane.serve([flag]);
  });
  afterAll(() => server?.stop());

  test.each([
    ['/api/v1/namespaces/default/services', 'status', { ports: [{ port: 80 }] }],
    ['/api/v1/namespaces', 'status'],
    ['/api/v1/namespaces', 'finalize'],
  ])('frozen metadata of %s cannot be changed through /%s', async (collection, subresource, spec) => {
    const path = `${collection}/${subresource}/${subresource}`;
    const created = await plane.create(collection, { metadata: { name: subresource, ...FROZEN }, spec });
    const put = async (metadata) =>
      (await plane.send('PUT', path, { ...created, metadata: { ...created.metadata, ...metadata } })).status;
    expect([await put({ labels: { team: 'b' } }), await put({ annotations: {} })]).toEqual([422, 422]);
    const calls = server.reviews().length;
    expect(await put({ labels: { team: 'a', other: 'x' } })).toBe(200);
    expect(
      server
        .reviews()
        .slice(calls)
        .filter(({ outcome }) => outcome !== 'denied'),
    ).toEqual([]);
  });

  test("a Pod's frozen spec cannot be changed through /ephemeralcontainers", async () => {
    const pods = '/api/v1/namespaces/default/pods';
    await plane.create('/api/v1/namespaces/default/serviceaccounts', { metadata: { name: 'default' } });
    await plane.create(pods, { metadata: { name: 'p' }, spec: { containers: [{ name: 'a', image: 'a' }] } });
    const spec = { ephemeralContainers: [{ name: 'b', image: 'b' }] };
    expect((await plane.merge(`${pods}/p/ephemeralcontainers`, { spec })).text).toContain(
      'field is immutable',
    );
  });

  test.each([
    ['id', '9007199254740993', '9007199254740992.0', 422],
    ['id', '-9223372036854775807', '-9.223372036854775807e18', 422],
    ['nested', '{"a":[9007199254740993]}', '{"a":[9007199254740992.0]}', 422],
    ['nested', '{"a":[1]}', '{"a":[1.0]}', 200],
    ['id', '0.00000001', '0.00000002', 422],
  ])('a frozen spec.%s of %s, changed to %s, gives %d', async (field, before, after, status) => {
    const text = (object, value) =>
      JSON.stringify({ ...object, spec: { [field]: 'N' } }).replace('"N"', value);
    const created = await plane.create(
      widgets.path(),
      text(widgets.object(undefined, {}, { generateName: 'n-' }), before),
    );
    expect((await plane.send('PUT', widgets.path(created.metadata.name), text(created, after))).status).toBe(
      status,
    );
  });

  test('a label follows an integer that becomes the double next to it', async () => {
    const text = (object, value) => JSON.stringify({ ...object, spec: { count: 'N' } }).replace('"N"', value);
    const created = await plane.create(widgets.path(), text(widgets.object('count'), '9007199254740993'));
    const updated = await plane.must('PUT', widgets.path('count'), text(created, '9007199254740992.0'));
    expect(updated.metadata.labels).toEqual({ count: '9007199254740992' });
  });

  test('while the registration asks for another version than the rules, nothing passes unchecked', async () => {
    await plane.create(versioned.path(), versioned.object('v', { a: 1 }));
    await plane.register(server, [rulesFlag(...RULES, pinnedTo('v2'))]);
    onTestFinished(() => plane.register(server, [flag]));
    expect((await plane.merge(versioned.path('v'), { spec: { a: 2 } })).status).toBe(500);
    await expect
      .poll(() => server.output.stdout)
      .toContain('are pinned to v1, and the request is in \\"v2\\"');
  });

  test.each([
    [true, undefined],
    [false, { cluster: 'prod' }],
  ])('a ConfigMap with immutable %j can gain an owner, and its data is then %j', async (immutable, data) => {
    const ownerReferences = [ownedBy('prod'), { ...ownedBy('other'), kind: 'Other' }];
    const { status, json } = await plane.merge(`${configMaps}/${immutable}`, {
      metadata: { ownerReferences },
    });
    expect([status, json.data]).toEqual([200, data]);
  });
});

describeWithCluster(
  'with every API switched on',
  (plane) => {
    test('the kinds that a PUT creates are those that are never renamed', async () => {
      const { groups } = await plane.get('/apis');
      const versions = [
        'v1',
        ...groups.flatMap((group) => group.versions.map(({ groupVersion }) => groupVersion)),
      ];
      const [served, created] = [new Set(), new Set()];
      for (const apiVersion of versions) {
        const root = apiVersion === 'v1' ? '/api/v1' : `/apis/${apiVersion}`;
        for (const { name, kind, namespaced, verbs } of (await plane.get(root)).resources) {
          if (name.includes('/') || !verbs.includes('update')) continue;
          const path = `${root}${namespaced ? '/namespaces/default' : ''}/${name}/absent?dryRun=All`;
          const { status } = await plane.send('PUT', path, {
            apiVersion,
            kind,
            metadata: { name: 'absent' },
          });
          const kindName = [kind, ...apiVersion.split('/').slice(0, -1)].join('.');
          served.add(kindName);
          if (status !== 404) created.add(kindName);
        }
      }
      expect([...created].sort()).toEqual([...CREATED_BY_PUT].filter((kind) => served.has(kind)).sort());
      expect(created.size).toBeGreaterThan(10);
    });
  },
  ['--runtime-config=api/all=true', '--feature-gates=AllBeta=true'],
);
