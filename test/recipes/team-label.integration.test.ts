import { expect, onTestFinished, test } from 'vitest';
import { describeWithCluster } from '../support/cluster-suite.js';
import { succeed } from '../support/processes.js';
import { recipe } from '../support/recipes.js';

const {
  flag,
  input: [namespace, deployment],
} = recipe('team-label');
const pathOf = (name) => `/apis/apps/v1/namespaces/${name}/deployments`;

describeWithCluster('the team-label recipe', (plane) => {
  const applyIn = (name, labels) =>
    plane.kubectl(['apply', '-f', '-'], {
      apiVersion: 'v1',
      kind: 'List',
      items: [
        { ...namespace, metadata: { name, labels } },
        { ...deployment, metadata: { name: 'shop', namespace: name } },
      ],
    });
  const teamIn = async (name) => (await plane.get(`${pathOf(name)}/shop`)).metadata.labels?.team;
  async function serve() {
    const server = await plane.serve([flag], ['--cluster']);
    onTestFinished(() => server.stop());
    return server;
  }

  test('a workload in the same apply as its Namespace gets the team, if the selector picks that', async () => {
    await serve();
    for (const team of ['a', 'b', 'c', 'd', 'e']) {
      await succeed(applyIn(`team-${team}`, { ...namespace.metadata.labels, team }));
      expect(await teamIn(`team-${team}`)).toBe(team);
    }
    await succeed(applyIn('no-team', { 'example.com/chargeback': 'true' }));
    await succeed(applyIn('not-picked', { team: 'x' }));
    expect([await teamIn('no-team'), await teamIn('not-picked')]).toEqual(['unassigned', undefined]);
  });

  test('when a namespace changes, backfill brings its objects into line', async () => {
    await serve();
    await succeed(applyIn('moved', namespace.metadata.labels));
    await plane.merge('/api/v1/namespaces/moved', { metadata: { labels: { team: 'billing' } } });
    expect((await plane.cli(['backfill', flag, '-oname'])).stdout).toBe('deployments.apps/shop\n');
    await succeed(plane.cli(['backfill', flag, '--apply']));
    expect(await teamIn('moved')).toBe('billing');
    await succeed(plane.cli(['check', '--cluster', flag]));
  });

  test('with the webhook down, other namespaces are not affected', async () => {
    await (await serve()).stop();
    await succeed(applyIn('spared', { team: 'x' }));
    expect((await applyIn('blocked', namespace.metadata.labels)).stderr).toContain('connection refused');
  });
});
