import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { sha } from '../support/admit.js';
import { describeWithCluster, helm } from '../support/cluster-suite.js';
import { applications, bindings, claims, ownedBy, plans, rulesText } from '../support/kinds.js';
import { freePort, run, scratch, scratchFile, startServer, succeed } from '../support/processes.js';

describeWithCluster('the presets, called by a real API server', (plane) => {
  let server;
  let start;
  beforeAll(async () => {
    const limitRanges = scratchFile(
      rulesText({
        match: [{ group: '', kind: 'LimitRange', resource: 'limitranges' }],
        normalizeName: { format: 'label' },
      }),
    );
    const ruleFlags = [
      ...['service-catalog', 'kyma', 'crossplane', 'cluster-api'].map((name) => `--preset=${name}`),
      `--rules=${limitRanges}`,
    ];
    const [port, certDir] = [await freePort(), scratch()];
    start = async () => void (server = await startServer([...ruleFlags, `--port=${port}`], { certDir }));
    await Promise.all([start(), plane.define(plans, applications, claims, bindings)]);
    await plane.register(server, ruleFlags);
  });
  afterAll(() => server?.stop());

  const application = (name, applicationId) =>
    applications.object(name, applicationId && { compassMetadata: { applicationId } });

  test('a plan is found by its broker', async () => {
    await plane.apply(plans.object('wanted', { clusterServiceBrokerName: 'helm-broker' }));
    await plane.apply(plans.object('other', { clusterServiceBrokerName: 'other-broker' }));
    const found = await succeed(
      plane.kubectl([
        'get',
        'clusterserviceplans',
        '-oname',
        '-l',
        'service-catalog.k8s.io/spec.clusterServiceBrokerName=helm-broker',
      ]),
    );
    expect(found).toBe('clusterserviceplan.servicecatalog.k8s.io/wanted\n');
  });

  test('applications of one name and two IDs do not collide', async () => {
    for (const [id, verb] of [
      ['one', 'create'],
      ['two', 'apply'],
    ]) {
      const name = `mp-123wordpress-${sha(id, 8)}`;
      expect(await plane.kubectl([verb, '-f', '-'], application('-123wordpress', id))).toMatchObject({
        code: 0,
        stderr: expect.stringContaining(`renamed to "${name}"`),
      });
      expect((await plane.get(applications.path(name))).metadata.labels).toEqual({
        'kube-usher.dev/application-id': id,
      });
    }
  });

  test('server-side apply is refused with the name to use, and takes what mutate prints', async () => {
    const object = application('-123wordpress', 'three');
    expect(await plane.kubectl(['apply', '--server-side', '-f', '-'], object)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(`use "mp-123wordpress-${sha('three', 8)}"`),
    });
    expect(
      await plane.apply(
        await succeed(plane.cli(['mutate', '-'], { input: JSON.stringify(object) })),
        '--server-side',
      ),
    ).toContain(sha('three', 8));
  });

  test.runIf(helm)('Helm 4 is refused with the name to use', async () => {
    const chart = scratch({
      'Chart.yaml': 'apiVersion: v2\nname: app\nversion: 1.0.0\n',
      'templates/app.yaml': JSON.stringify(application('-123wordpress', 'four')),
    });
    expect(await run(helm, ['install', 'app', chart], { env: plane.env })).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(`mp-123wordpress-${sha('four', 8)}`),
    });
  });

  test('no way of creating leaves an object that cannot be fetched and deleted', async () => {
    const forged = (name) =>
      applications.object(name, undefined, {
        managedFields: [
          {
            manager: 'x',
            operation: 'Update',
            apiVersion: applications.apiVersion,
            fieldsType: 'FieldsV1',
            fieldsV1: {},
          },
        ],
      });
    const limitRanges = '/api/v1/namespaces/default/limitranges';
    const attempts = [
      [201, 'POST', applications.path(), application('a/b %c')],
      [201, 'POST', `${applications.path()}?fieldManager=x`, application('Managed', 'id')],
      [201, 'POST', applications.path(), applications.object(undefined, {}, { generateName: 'My App ' })],
      [403, 'PATCH', `${applications.path('OnlyAName')}?fieldManager=x`, application('OnlyAName'), 'apply'],
      [
        403,
        'PATCH',
        `${applications.path('WithSpec')}?fieldManager=kubectl-create`,
        application('WithSpec', 'id'),
        'apply',
      ],
      [400, 'PATCH', `${applications.path('Forged')}?fieldManager=x`, forged('Forged'), 'apply'],
      [422, 'PATCH', applications.path('NoManager'), application('NoManager'), 'apply'],
      [404, 'PUT', applications.path('Put'), application('Put')],
      [403, 'PUT', `${limitRanges}/a.b`, { metadata: { name: 'a.b' } }],
    ];
    for (const [status, ...call] of attempts)
      expect([call[1], (await plane.send(...call)).status]).toEqual([call[1], status]);

    for (const { metadata } of (await plane.get(applications.path())).items) {
      await plane.get(applications.path(metadata.name));
      await plane.must('DELETE', applications.path(metadata.name));
    }
    expect([(await plane.get(applications.path())).items, (await plane.get(limitRanges)).items]).toEqual([
      [],
      [],
    ]);
  });

  test('a claim gets a selector, and keeps it through kubectl replace', async () => {
    await plane.create(claims.path(), claims.object('db', {}));
    await succeed(plane.kubectl(['replace', '-f', '-'], claims.object('db', { engineVersion: '8' })));
    expect((await plane.get(claims.path('db'))).spec).toEqual({
      engineVersion: '8',
      classSelector: { matchLabels: { default: 'true' } },
    });
  });

  test('a binding takes its cluster from its owner, and cannot change or lose it', async () => {
    const created = await plane.create(
      bindings.path(),
      bindings.object('b', undefined, { ownerReferences: [ownedBy('prod')] }),
    );
    expect([created.spec, created.metadata.labels]).toEqual([
      { clusterName: 'prod' },
      { 'cluster.x-k8s.io/cluster-name': 'prod' },
    ]);
    for (const spec of [{ clusterName: 'other' }, { clusterName: '' }, { clusterName: null }, null]) {
      expect((await plane.merge(bindings.path('b'), { spec })).json).toMatchObject({
        code: 422,
        reason: 'Invalid',
        details: { causes: [{ field: 'spec.clusterName' }] },
      });
    }
  });

  test('with the server dead, only writes that need a rule fail', async () => {
    await plane.create(
      bindings.path(),
      bindings.object('dying', { clusterName: 'prod' }, { finalizers: ['example.com/hold'] }),
    );
    await server.stop();
    onTestFinished(start);
    expect(
      (
        await plane.merge(bindings.path('dying'), {
          metadata: { labels: { other: 'x' } },
          spec: { other: 1 },
        })
      ).status,
    ).toBe(200);
    expect((await plane.merge(bindings.path('dying'), { spec: { clusterName: 'other' } })).status).toBe(500);
    const unlabelled = bindings.object('new', { clusterName: 'prod' });
    expect((await plane.send('POST', bindings.path(), unlabelled)).status).toBe(500);
    expect((await plane.send('POST', bindings.path('', 'kube-system'), unlabelled)).status).toBe(201);
    const labels = { 'cluster.x-k8s.io/cluster-name': 'prod' };
    const conforming = bindings.object('labelled', { clusterName: 'prod' }, { labels });
    expect((await plane.send('POST', bindings.path(), conforming)).status).toBe(201);
    await plane.must('DELETE', bindings.path('dying'));
    expect((await plane.merge(bindings.path('dying'), { metadata: { finalizers: null } })).status).toBe(200);
    expect((await plane.send('GET', bindings.path('dying'))).status).toBe(404);
  });
});
