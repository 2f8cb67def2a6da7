import { afterAll, beforeAll, expect, test } from 'vitest';
import { describeWithCluster } from '../support/cluster-suite.js';
import { builtIn } from '../support/kinds.js';
import { rulesFlag } from '../support/processes.js';

const match = [builtIn.pods, builtIn.replicaSets];
const RULES = [
  {
    match,
    copyToLabels: {
      fields: [
        { field: 'spec.priorityClassName', label: 'tier' },
        { field: 'metadata.annotations.team', label: 'team' },
      ],
    },
  },
  {
    match: [builtIn.replicaSets],
    fillFromOwner: { field: 'spec.template.spec.subdomain', owner: { group: 'apps', kind: 'Deployment' } },
  },
];

describeWithCluster('label rules beside kube-controller-manager', (plane) => {
  let server;
  beforeAll(async () => {
    await plane.startControllers();
    server = await plane.serve([rulesFlag(...RULES.map((rule) => ({ ...rule, namespaces: ['ruled'] })))]);
  });
  afterAll(() => server?.stop());

  /** Creates a Deployment that selects by `tier`. Returns a function that scales it, waits, and returns its Pods. */
  async function deploy(namespace) {
    await plane.createNamespace(namespace);
    const deployments = `/apis/apps/v1/namespaces/${namespace}/deployments`;
    const metadata = { labels: { tier: 'web' }, annotations: { team: 'a' } };
    await plane.create(deployments, {
      metadata: { name: 'shop' },
      spec: {
        selector: { matchLabels: metadata.labels },
        template: { metadata, spec: { containers: [{ name: 'shop', image: 'shop' }] } },
      },
    });
    return async (replicas) => {
      await plane.merge(`${deployments}/shop`, { spec: { replicas } });
      await expect
        .poll(async () => (await plane.get(`${deployments}/shop`)).status.updatedReplicas)
        .toBe(replicas);
      const lists = [
        `/api/v1/namespaces/${namespace}/pods`,
        `/apis/apps/v1/namespaces/${namespace}/replicasets`,
      ];
      const [pods, replicaSets] = await Promise.all(lists.map(async (path) => (await plane.get(path)).items));
      expect([pods.length, replicaSets.length]).toEqual([replicas, 1]);
      return pods;
    };
  }

  test('a Deployment gets its Pods and no more, through creates and updates', async () => {
    const settle = await deploy('ruled');
    const [{ metadata }] = await settle(2);
    expect(metadata.labels).toMatchObject({ tier: 'web', team: 'a' });

    const updated = await plane.merge(`/api/v1/namespaces/ruled/pods/${metadata.name}`, {
      metadata: { annotations: { team: 'b' } },
    });
    expect(updated.json.metadata.labels).toMatchObject({ tier: 'web', team: 'b' });
    expect(updated.headers.warning).toContain("left as it is: the Pod's controller may select by it");
    await settle(3);
  });

  test('backfill adds and removes its own labels, and reports the others', async () => {
    const settle = await deploy('stored');
    await settle(2);
    const backfill = async (...flags) => {
      const { stdout } = await plane.cli(['backfill', '-nstored', '--apply', '-ojson', ...flags]);
      return JSON.parse(stdout).summary;
    };
    expect(await backfill(rulesFlag(RULES[0]))).toEqual([
      { rule: 'rule-0', pending: 0, fixed: 2, failed: 0, reported: 3 },
    ]);
    expect(await backfill('pods', '--remove-label=team', '--remove-label=tier')).toEqual([
      { rule: '--remove-label', pending: 0, fixed: 2, failed: 0, reported: 2 },
    ]);
    for (const { metadata } of await settle(3))
      expect([Object.keys(metadata.labels), metadata.annotations]).toEqual([
        ['pod-template-hash', 'tier'],
        { team: 'a' },
      ]);
  });
});
