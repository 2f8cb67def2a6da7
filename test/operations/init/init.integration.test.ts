import { readFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import { beforeAll, expect, test } from 'vitest';
import { parse } from 'yaml';
import { loadClusters } from '../../../src/cluster/kubeconfig/clusters.js';
import { loadRules } from '../../../src/engine/load-rules.js';
import { clusterCatalog } from '../../../src/operations/check/catalog.js';
import { checkSchemas } from '../../../src/operations/check/check.js';
import { initFromCluster } from '../../../src/operations/init/init.js';
import { RULE_TYPES } from '../../../src/rules/registry.js';
import { describeWithCluster } from '../../support/cluster-suite.js';
import { customKind, widgetClasses, widgets } from '../../support/kinds.js';
import { cli, scratch, scratchFile, succeed } from '../../support/processes.js';

const string = { type: 'string' };
const withSpec = (kind: string, spec: object) =>
  customKind('example.com', kind, { versions: { v1: { spec } } });
const gadgets = customKind('example.com', 'Gadget', {
  shortNames: ['gd'],
  versions: {
    v1alpha1: { spec: { old: string } },
    v1: {
      spec: {
        clusterName: string,
        count: { type: 'integer' },
        externalID: string,
        mode: { ...string, enum: ['fast'], default: 'fast' },
        power: { ...string, enum: ['on', 'off'] },
        widgetClassName: string,
      },
      subresources: { scale: { specReplicasPath: '.spec.count', statusReplicasPath: '.status.count' } },
    },
  },
});
const ODD = 'a\nkind: x\r\u0085b: c\u2028d: e \u001b[2J\u202e\u009b\'" #';
const odd = withSpec('Odd', { [ODD]: { ...string, enum: [ODD], description: ODD } });
const kinds = [
  gadgets,
  odd,
  widgets,
  widgetClasses,
  withSpec('Dotted', { 'a.b/c': { type: 'boolean' } }),
  withSpec('Login', { password: string }),
];
const crds = (): string =>
  `--crds=${scratchFile(JSON.stringify({ kind: 'List', items: kinds.map(({ crd }) => crd) }))}`;

const uncommented = (text: string): string => text.replace(/^#(?= {2})/gm, '');
const enforced = (text: string): string => uncommented(text).replace(/^ +mode: warn\n/gm, '');
const load = (text: string) => loadRules([{ name: 'rules.yaml', text }]);
const examplesOf = async (word: string): Promise<object> =>
  Object.assign({}, ...parse(uncommented(await succeed(cli(['init', word, crds()])))).rules);

test.each(kinds.map(({ match }) => match.resource))(
  'every example for %s loads and passes check',
  async (word) => {
    const text = await succeed(cli(['init', word, crds()]));
    expect(load(text).rules).toMatchObject([{ mode: 'warn', failurePolicy: 'Ignore' }]);
    const { rules, warnings } = load(enforced(text));
    expect(rules.map(({ type }) => type).sort()).toEqual(RULE_TYPES.map(({ key }) => key).sort());
    expect(warnings).toEqual([]);
    await succeed(cli(['check', crds(), `--rules=${scratchFile(enforced(text))}`]));
  },
);

test("the examples use the resource's own fields", async () => {
  expect(await examplesOf('gd')).toMatchObject({
    match: [{ ...gadgets.match, version: 'v1' }],
    setFields: { fields: [{ field: 'spec.power', value: 'on' }] },
    fillFromOwner: { field: 'spec.clusterName', owner: { kind: 'Cluster' } },
    normalizeName: { suffixFrom: 'spec.externalID' },
    selectClass: { refField: 'spec.widgetClassName', classes: [widgetClasses.match] },
  });
  expect(await examplesOf('gadgets.v1alpha1.example.com')).toMatchObject({
    setOnce: { fields: ['spec.old'] },
  });
  expect(JSON.stringify((await examplesOf('login')).copyToLabels)).not.toContain('password');
});

test('text from a schema stays text', async () => {
  expect(await succeed(cli(['init', 'odd', crds()]))).toMatch(/^[ -~\n]*$/);
  expect((await examplesOf('odd')).setFields.fields).toEqual([
    { field: `spec[${JSON.stringify(ODD)}]`, value: ODD },
  ]);
});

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

  test.each(['gadgets', 'odds', 'widgetclasses'])('it prints for %s what --crds does', async (word) => {
    const offline = await succeed(cli(['init', word, crds()]));
    await expect.poll(() => succeed(plane.cli(['init', word]))).toBe(offline);
  });

  test('for every resource, all examples load and pass check, or it says why no rule may match', async () => {
    const client = await (await loadClusters(plane.env.KUBECONFIG)).client({ requestTimeout: 60_000 });
    const names = (await succeed(plane.kubectl(['api-resources', '-oname']))).trim().split('\n');
    const refused: string[] = [];
    for (const word of names) {
      const text = await initFromCluster(client, { resourceArg: word, schemaUrl: 'file:///a' }).catch(
        (error: Error) => {
          expect(error.message).toMatch(/^no rule may match/);
          refused.push(word);
        },
      );
      if (!text) continue;
      const ruleSet = load(enforced(text));
      const { problems } = await checkSchemas(clusterCatalog(client), ruleSet);
      expect([word, ruleSet.rules.length, ruleSet.warnings, problems]).toEqual([word, 6, [], []]);
    }
    expect(names).toEqual(expect.arrayContaining(['secrets', 'nodes', 'deployments.apps']));
    expect(refused).toContain('leases.coordination.k8s.io');
    expect(
      refused.filter(
        (word) => !/^leases|\.(authentication|authorization|admissionregistration)\./.test(word),
      ),
    ).toEqual([]);
  });

  test('it needs no permission beyond discovery', async () => {
    const kubeconfig = `--kubeconfig=${plane.kubeconfigFor(plane.tokens.guest)}`;
    expect(await succeed(cli(['init', 'deploy', kubeconfig]))).toBe(
      await succeed(plane.cli(['init', 'deploy'])),
    );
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
