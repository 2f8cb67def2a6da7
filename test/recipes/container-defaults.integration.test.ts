import { afterAll, beforeAll, expect, test } from 'vitest';
import { hasPodResources } from '../support/awkward-pods.js';
import { describeWithCluster } from '../support/cluster-suite.js';
import { succeed, until } from '../support/processes.js';
import { recipe } from '../support/recipes.js';

const {
  flag,
  input: [deployment],
  output: [expected],
} = recipe('container-defaults');
const { containers } = expected.spec.template.spec;
const named = (object, name) => ({ ...object, metadata: { name } });
const labelled = (name) =>
  JSON.parse(JSON.stringify(named(deployment, name)).replaceAll('"app":"shop"', `"app":"${name}"`));
const pod = { apiVersion: 'v1', kind: 'Pod', spec: deployment.spec.template.spec };
const job = {
  apiVersion: 'batch/v1',
  kind: 'Job',
  spec: { template: { spec: { ...pod.spec, restartPolicy: 'Never' } } },
};
const PATHS = {
  pods: '/api/v1/namespaces/default/pods',
  jobs: '/apis/batch/v1/namespaces/default/jobs',
  deployments: '/apis/apps/v1/namespaces/default/deployments',
  replicaSets: '/apis/apps/v1/namespaces/default/replicasets',
};

describeWithCluster('the container-defaults recipe', (plane) => {
  let server;
  const ofApp = async (resource, app) =>
    (await plane.get(`${PATHS[resource]}?labelSelector=app=${app}`)).items;
  const settled = (name, replicas) =>
    until(async () => {
      const { status } = await plane.get(`${PATHS.deployments}/${name}`);
      return status.replicas === replicas && status.updatedReplicas === replicas;
    });

  beforeAll(async () => {
    await plane.startControllers();
    for (const [resource, object] of Object.entries({ pods: pod, jobs: job }))
      await plane.create(PATHS[resource], {
        ...object,
        metadata: { name: 'old', finalizers: ['example.com/hold'] },
      });
    for (const name of ['old', 'filled']) {
      await plane.create(PATHS.deployments, labelled(name));
      await settled(name, 1);
    }
    server = await plane.serve([flag]);
  });
  afterAll(() => server?.stop());

  test('a Deployment rolls out once, and a second apply changes nothing', async () => {
    await plane.apply(deployment);
    await settled('shop', 1);
    await plane.apply(deployment);
    const { metadata, spec } = await plane.get(`${PATHS.deployments}/shop`);
    expect([metadata.generation, spec.template.spec.containers]).toMatchObject([1, containers]);
    await plane.merge(`${PATHS.deployments}/shop`, { spec: { replicas: 2 } });
    await settled('shop', 2);
    expect(await ofApp('replicaSets', 'shop')).toHaveLength(1);
    expect(await ofApp('pods', 'shop')).toMatchObject([{ spec: { containers } }, { spec: { containers } }]);
    // Its limit became its request.
    expect((await ofApp('pods', 'shop'))[0].spec.containers[1].resources.requests).toEqual({
      cpu: '1',
      memory: '1Gi',
    });
  });

  test('an older Deployment does not restart for a label, and its new Pods get the rule', async () => {
    await plane.merge(`${PATHS.deployments}/old`, {
      metadata: { labels: { a: 'b' } },
      spec: { replicas: 2 },
    });
    await settled('old', 2);
    expect(await ofApp('replicaSets', 'old')).toHaveLength(1);
    expect(
      (await ofApp('pods', 'old')).map(({ spec }) => spec.containers[0].resources.requests?.cpu).sort(),
    ).toEqual(['100m', undefined]);
  });

  test.each([
    ['pods', [{ op: 'replace', path: '/spec/containers/0/image', value: 'nginx:2' }]],
    ['jobs', [{ op: 'add', path: '/spec/suspend', value: true }]],
  ])('older %s can still be updated and deleted', async (resource, patch) => {
    const path = `${PATHS[resource]}/old`;
    await plane.must('PATCH', path, patch, 'json');
    await plane.must('DELETE', `${path}?propagationPolicy=Background`);
    await plane.must('PATCH', path, { metadata: { finalizers: null } }, 'merge');
    await expect.poll(async () => (await plane.send('GET', path)).status).toBe(404);
  });

  test.each([
    ['pods', pod, ({ spec }) => spec],
    ['jobs', job, ({ spec }) => spec.template.spec],
  ])('an update of %s that drops what the rule wrote gets it back', async (resource, object, specOf) => {
    const created = await plane.create(PATHS[resource], named(object, 'replaced'));
    const sent = structuredClone(created);
    delete sent.metadata.resourceVersion;
    for (const key of ['securityContext', 'resources']) delete specOf(sent).containers[0][key];
    expect((await plane.must('PUT', `${PATHS[resource]}/replaced`, sent)).spec).toEqual(created.spec);
  });

  test('backfill reports what would restart a workload, and changes it only with --rule', async () => {
    const backfill = async (...flags) =>
      JSON.parse(
        (await plane.cli(['backfill', 'deployments', flag, '--apply', '-ojson', '--limit=1', ...flags]))
          .stdout,
      ).findings.filter(({ name }) => name === 'filled');
    const generation = async () => (await plane.get(`${PATHS.deployments}/filled`)).metadata.generation;
    expect(await backfill()).toMatchObject([
      {
        status: 'reported',
        details: expect.arrayContaining([
          '--rule template-defaults would set spec.template.spec.containers[0].securityContext.privileged to false',
        ]),
      },
    ]);
    expect(await generation()).toBe(1);
    expect(await backfill('--rule=template-defaults')).toMatchObject([{ status: 'fixed' }]);
    expect([await generation(), await backfill()]).toEqual([2, []]);
  });

  test.runIf(hasPodResources)('check --cluster finds nothing wrong with it', async () => {
    expect(JSON.parse(await succeed(plane.cli(['check', '--cluster', flag, '-ojson'])))).toEqual({
      problems: [],
    });
  });
});
