import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { describeWithCluster } from '../../support/cluster-suite.js';
import { awsClasses, claims, gcpClasses, reviewOf } from '../../support/kinds.js';
import { request, startServer } from '../../support/processes.js';

describeWithCluster('lookups in a live cluster', (plane) => {
  let server;
  beforeAll(async () => {
    await plane.define(claims, gcpClasses);
    server = await startServer(['--cluster', '--preset=crossplane'], { env: plane.env });
    await plane.register(server, ['--preset=crossplane']);
  });
  afterAll(() => server?.stop());

  const claimFor = (tier) => claims.object('claim', { classSelector: { matchLabels: { tier } } });
  const pick = async (tier) =>
    (await plane.create(`${claims.path()}?dryRun=All`, claimFor(tier))).spec.classRef;
  const addClass = (kind, name, tier, annotations) =>
    plane.create(kind.path(), kind.object(name, {}, { labels: { tier }, annotations }));
  const gauge = async (name, kind) =>
    Number(
      new RegExp(`${name}\\{resource="${kind.match.resource}[^}]*\\} (.*)`).exec(await server.metrics())[1],
    );

  test('a class CRD that is missing, then installed, then removed needs no restart', async () => {
    expect(await pick('gold')).toBeUndefined();
    await plane.define(awsClasses);
    const { metadata } = await addClass(awsClasses, 'aws-gold', 'gold');
    expect(await pick('gold')).toEqual({
      apiVersion: awsClasses.apiVersion,
      kind: 'RDSInstanceClass',
      name: 'aws-gold',
      uid: metadata.uid,
    });
    await expect.poll(() => gauge('kube_usher_cache_objects', awsClasses)).toBe(1);
    await plane.must(
      'DELETE',
      `/apis/apiextensions.k8s.io/v1/customresourcedefinitions/${awsClasses.crd.metadata.name}`,
    );
    await expect.poll(() => pick('gold')).toBeUndefined();
  });

  test('a namespace and a class in the same kubectl apply as their claim are found', async () => {
    const teams = Array.from({ length: 15 }, (_, index) => `team-${index}`);
    const items = teams.flatMap((name) => [
      gcpClasses.object(name, {}, { labels: { team: name } }),
      {
        apiVersion: 'v1',
        kind: 'Namespace',
        metadata: { name, annotations: { 'kube-usher.dev/default-class-selector': `team=${name}` } },
      },
      claims.object('db', {}, { namespace: name }),
    ]);
    await plane.apply({ apiVersion: 'v1', kind: 'List', items });
    for (const name of teams)
      expect((await plane.get(claims.path('db', name))).spec.classRef.name).toBe(name);
  });

  test('a forbidden kind fails only the requests that need it, and recovers', async () => {
    const grant = (name, group, resource) =>
      plane.apply({
        apiVersion: 'v1',
        kind: 'List',
        items: [
          {
            apiVersion: 'rbac.authorization.k8s.io/v1',
            kind: 'ClusterRole',
            metadata: { name },
            rules: [{ apiGroups: [group], resources: [resource], verbs: ['list', 'watch'] }],
          },
          {
            apiVersion: 'rbac.authorization.k8s.io/v1',
            kind: 'ClusterRoleBinding',
            metadata: { name },
            roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind: 'ClusterRole', name },
            subjects: [{ kind: 'User', name: 'guest' }],
          },
        ],
      });
    await grant('namespaces', '', 'namespaces');
    const limited = await startServer(['--cluster', '--preset=crossplane'], {
      env: { KUBECONFIG: plane.kubeconfigFor(plane.tokens.guest) },
    });
    onTestFinished(() => limited.stop());
    const statusOf = async (object) => (await limited.post('/mutate', reviewOf(object))).status;

    expect(await statusOf(claimFor('gold'))).toBe(503);
    expect(await statusOf(claims.object('placed', { classRef: { name: 'mine' } }))).toBe(200);
    expect(await statusOf({ apiVersion: 'storage.crossplane.io/v1alpha1', kind: 'Bucket', spec: {} })).toBe(
      200,
    );
    await expect
      .poll(() => limited.output.stdout)
      .toContain('missing permission to list and watch cloudsqlinstanceclasses.database.gcp.crossplane.io');
    await grant('classes', gcpClasses.match.group, gcpClasses.match.resource);
    await expect.poll(() => statusOf(claimFor('gold'))).toBe(200);
  });

  test('through an API server restart it stays ready, serves what it has, and then catches up', async () => {
    await addClass(gcpClasses, 'before', 'silver');
    const { items } = await plane.get(gcpClasses.path());
    await expect.poll(() => gauge('kube_usher_cache_objects', gcpClasses)).toBe(items.length);
    await plane.stopApiServer();
    await expect.poll(() => gauge('kube_usher_cache_age_seconds', gcpClasses)).toBeGreaterThan(2);
    expect((await request(`${server.status}/readyz`)).status).toBe(200);
    expect((await server.post('/mutate', reviewOf(claimFor('silver')))).json.response.warnings).toEqual([
      expect.stringContaining('"before"'),
    ]);
    expect((await server.post('/mutate', reviewOf(claimFor('none')))).json.response.allowed).toBe(true);

    await plane.startApiServer();
    await addClass(gcpClasses, 'after', 'silver', { 'kube-usher.dev/class-weight': '1' });
    await expect.poll(async () => (await pick('silver')).name).toBe('after');
  });
});
