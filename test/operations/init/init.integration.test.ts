import { readFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import { beforeAll, expect, test } from 'vitest';
import { parse } from 'yaml';
import { loadClusters } from '../../../src/cluster/kubeconfig/clusters.js';
import { clusterCatalog } from '../../../src/operations/check/catalog.js';
import { checkSchemas } from '../../../src/operations/check/check.js';
import { initFromCluster } from '../../../src/operations/init/init.js';
import { describeWithCluster } from '../../support/cluster-suite.js';
import { cli, scratch, scratchFile, succeed } from '../../support/processes.js';
import { CRDS_TEXT, enforced, kinds, load, uncommented } from './init-fixtures.js';

const crds = (): string => `--crds=${scratchFile(CRDS_TEXT)}`;

test('the schema line resolves from any folder, to a schema that accepts the file', async () => {
  const text = await succeed(cli(['init', 'gadget', crds()], { cwd: scratch() }));
  const [, url] = /^# yaml-language-server: \$schema=(.*)/.exec(text);
  const schema = JSON.parse(readFileSync(new URL(url), 'utf8'));
  expect(new Ajv({ strict: false }).validate(schema, parse(uncommented(text)))).toBe(true);
});

test.each([
  [['gadgest'], 'did you mean "gadgets"?'],
  [['gadgets', '--context=prod'], 'cannot be used with'],
])('init %j is refused', async (args, message) => {
  expect(await cli(['init', ...args, crds()])).toMatchObject({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining(message),
  });
});

describeWithCluster('init from a cluster', (plane) => {
  beforeAll(() => plane.define(...kinds));

  test.each(['gadgets', 'odds', 'widgetclasses'])(
    'it prints for %s what --crds does',
    async (resourceArg) => {
      const offline = await succeed(cli(['init', resourceArg, crds()]));
      await expect.poll(() => succeed(plane.cli(['init', resourceArg]))).toBe(offline);
    },
  );

  test('for every resource, all examples load and pass check, or it says why no rule may match', async () => {
    const client = await (await loadClusters(plane.env.KUBECONFIG)).client({ requestTimeout: 60_000 });
    const names = (await succeed(plane.kubectl(['api-resources', '-oname']))).trim().split('\n');
    const refused: string[] = [];
    for (const resourceArg of names) {
      const text = await initFromCluster(client, { resourceArg, schemaUrl: 'file:///a' }).catch(
        (error: Error) => {
          expect(error.message).toMatch(/^no rule may match/);
          refused.push(resourceArg);
        },
      );
      if (!text) continue;
      const ruleSet = load(enforced(text));
      const { problems } = await checkSchemas(clusterCatalog(client), ruleSet);
      expect([resourceArg, ruleSet.declared.length, ruleSet.warnings, problems]).toEqual([
        resourceArg,
        text.includes('podTemplate:') ? 6 : 7,
        [],
        [],
      ]);
    }
    expect(names).toEqual(expect.arrayContaining(['secrets', 'nodes', 'deployments.apps']));
    expect(refused).toContain('leases.coordination.k8s.io');
    expect(
      refused.filter(
        (resourceArg) =>
          !/^leases|\.(authentication|authorization|admissionregistration)\./.test(resourceArg),
      ),
    ).toEqual([]);
  });

  test('it needs no permission beyond discovery', async () => {
    const kubeconfig = `--kubeconfig=${plane.kubeconfigFor(plane.tokens.guest)}`;
    expect(await succeed(cli(['init', 'hpa', kubeconfig]))).toBe(await succeed(plane.cli(['init', 'hpa'])));
  });

  test('applied as it is, the file changes nothing', async () => {
    await plane.serve([`--rules=${scratchFile(await succeed(plane.cli(['init', 'cm'])))}`]);
    const { stdout, stderr } = await plane.kubectl([
      'create',
      'cm',
      'a',
      '--from-literal=example=x',
      '-ojson',
    ]);
    expect(stderr).toContain('configmap-labels');
    expect(JSON.parse(stdout).metadata.labels).toBeUndefined();
  });
});
