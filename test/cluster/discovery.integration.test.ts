import { readFileSync } from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { discoverResource } from '../../src/cluster/discovery.js';
import { loadClusters } from '../../src/cluster/kubeconfig/clusters.js';
import { resolveResource } from '../../src/cluster/resolve-resource.js';
import { describeWithCluster } from '../support/cluster-suite.js';
import { customKind, rulesText, widgets } from '../support/kinds.js';
import { scratchFile, succeed, until } from '../support/processes.js';

const gadgets = customKind('other.example.org', 'Gadget', { versions: { v1: {}, v2: {} } });
/** It would be served by the version that is down. */
const SPROCKETS = { group: 'example.com', kind: 'Sprocket', resource: 'sprockets' };

describeWithCluster('discovery, with one version of a group down', (plane) => {
  const client = (file = plane.env.KUBECONFIG) => loadClusters(file).client({ requestTimeout: 60_000 });
  const rulesFor = (match) => {
    const copyToLabels = { fields: [{ field: 'spec.size', label: 'size' }] };
    return `--rules=${scratchFile(rulesText({ match: [match], copyToLabels }))}`;
  };

  beforeAll(async () => {
    await plane.define(widgets, gadgets);
    await plane.create(widgets.path(), widgets.object('a', { size: 's' }, { labels: { size: 's' } }));
    await plane.create('/apis/apiregistration.k8s.io/v1/apiservices', {
      metadata: { name: 'v2.example.com' },
      spec: {
        group: 'example.com',
        version: 'v2',
        groupPriorityMinimum: 1000,
        versionPriority: 200,
        insecureSkipTLSVerify: true,
        service: { namespace: 'default', name: 'absent' },
      },
    });
    await until(async () => (await plane.send('GET', '/apis/example.com/v2')).status === 503);
  });

  test.each([
    'deployments.v1.apps',
    'Deployment.v1.apps',
    'deployment.apps',
    'pods.v1.',
    'roles.rbac',
    'events',
    'events.v1.events.k8s.io',
    'hpa',
    'horizontalpodautoscalers.v1.autoscaling',
    'gadgets',
    'gadgets.v1.other.example.org',
    'wg',
  ])('%s is the resource and version that kubectl lists', async (resourceArg) => {
    const { group, version, resource } = await resolveResource(client(), resourceArg, []);
    const { code, stderr } = await plane.kubectl(['get', resourceArg, '-A', '-v=6']);
    expect([code, stderr]).toEqual([
      0,
      expect.stringContaining(`/${group || 'api'}/${version}/${resource}?`),
    ]);
  });

  test.each(['deployments.v9.apps', 'pods.v1', 'sprockets.apps', 'sprockets.v1.example.com'])(
    '%s is absent, as for kubectl',
    async (resourceArg) => {
      expect((await plane.kubectl(['get', resourceArg])).code).toBe(1);
      await expect(resolveResource(client(), resourceArg, [])).rejects.toThrow('the cluster has no resource');
    },
  );

  test.each(['sprockets', 'sprockets.example.com', 'widgets.v2.example.com'])(
    'whether there is %s is not known',
    async (resourceArg) => {
      await expect(resolveResource(client(), resourceArg, [])).rejects.toThrow(
        /^cannot tell whether .*: the discovery of example.com\/v2 failed/,
      );
    },
  );

  test('the version that works is found, and only what is known to be absent is called so', async () => {
    expect(await discoverResource(client(), widgets.match)).toMatchObject({ version: 'v1' });
    expect(await discoverResource(client(), { ...SPROCKETS, version: 'v1' })).toBeUndefined();
    expect(await discoverResource(client(), { ...SPROCKETS, group: 'absent.example.com' })).toBeUndefined();
    for (const unknown of [SPROCKETS, { ...widgets.match, version: 'v2' }])
      await expect(discoverResource(client(), unknown)).rejects.toMatchObject({ code: 503 });
  });

  test('a URL that answers 404 to everything is not a cluster with no resources', async () => {
    const config = readFileSync(plane.env.KUBECONFIG, 'utf8').replace(plane.url, `${plane.url}/wrong`);
    for (const group of ['', 'example.com'])
      await expect(
        discoverResource(client(scratchFile(config)), { ...SPROCKETS, group }),
      ).rejects.toMatchObject({
        code: 404,
      });
  });

  test('find and backfill use the version that works, and skip nothing in silence', async () => {
    const rules = rulesFor(widgets.match);
    expect(await succeed(plane.cli(['find', rules, 'widgets.v1.example.com', 'spec.size=s', '-oname']))).toBe(
      'widgets.example.com/a\n',
    );
    expect((await plane.cli(['backfill', rules])).stderr).toContain('1 object checked');
    expect(await plane.cli(['backfill', rulesFor(SPROCKETS)])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('the discovery of example.com/v2 failed'),
    });
  });

  test.each([
    [SPROCKETS, ['incomplete']],
    [widgets.match, ['incomplete']],
    [{ ...SPROCKETS, version: 'v1' }, ['resource']],
  ])('check --cluster reports of %j: %j', async (match, checks) => {
    const { stdout } = await plane.cli(['check', '--cluster', rulesFor(match), '-ojson']);
    const own = JSON.parse(stdout).problems.filter(
      ({ subject }) => subject === `${match.resource}.example.com`,
    );
    expect([...new Set(own.map(({ check }) => check))]).toEqual(checks);
  });
});
