import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { checkSchemas } from '../../../src/operations/check/check.js';
import { crdCatalog } from '../../../src/operations/check/crd-catalog.js';
import { unknownFieldWarnings } from '../../../src/operations/check/built-in-fields.js';
import { initForWorkloads, initFromCrds } from '../../../src/operations/init/init.js';
import { RULE_TYPES } from '../../../src/rules/registry.js';
import { admit } from '../../support/admit.js';
import { customKind, widgetClasses } from '../../support/kinds.js';
import { CRDS_TEXT, enforced, gadgets, kinds, load, ODD, uncommented } from './init-fixtures.js';

const sources = [{ name: 'crds.json', text: CRDS_TEXT }];
const init = (resourceArg: string): Promise<string> =>
  initFromCrds(sources, { resourceArg, schemaUrl: 'file:///a' });
const examplesOf = async (resourceArg: string): Promise<object> =>
  Object.assign({}, ...parse(uncommented(await init(resourceArg))).rules);

test.each(kinds.map(({ match }) => match.resource))(
  'every example for %s loads and passes check',
  async (resourceArg) => {
    const text = await init(resourceArg);
    expect(load(text).rules).toMatchObject([{ mode: 'warn', failurePolicy: 'Ignore' }]);
    const { rules, warnings } = load(enforced(text));
    expect(rules.map(({ type }) => type).sort()).toEqual(
      RULE_TYPES.filter(({ isAboutPods }) => !isAboutPods)
        .map(({ key }) => key)
        .sort(),
    );
    expect(warnings).toEqual([]);
    expect(await checkSchemas(crdCatalog(sources), load(enforced(text)))).toMatchObject({
      problems: [],
      verdict: 'sound',
    });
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

test.each(['workloads', 'deploy', 'pods', 'cronjobs.batch'])(
  'the rules for %s need no cluster, and load with no warning',
  (resourceArg) => {
    const text = initForWorkloads({ resourceArg, schemaUrl: 'file:///a' });
    expect(load(text).declared.map(({ mode }) => mode)).toEqual(Array(4).fill('warn'));
    const ruleSet = load(enforced(text));
    expect([ruleSet.declared.length, ruleSet.warnings, unknownFieldWarnings(ruleSet)]).toEqual([6, [], []]);
  },
);

test('the rules for workloads take a tidy Pod, and tell a careless one all that is wrong', async () => {
  const ruleSet = load(enforced(initForWorkloads({ resourceArg: 'workloads', schemaUrl: '' })));
  const pod = (labels, image, spec) => ({
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name: 'p', labels },
    spec: { containers: [{ name: 'c', image }], ...spec },
  });
  expect((await admit(ruleSet, pod({ owner: 'shop' }, 'nginx:1.27'))).object.spec).toEqual({
    containers: [{ name: 'c', image: 'registry.example.com/hub/library/nginx:1.27' }],
    securityContext: { seccompProfile: { type: 'RuntimeDefault' } },
  });
  const { status } = await admit(ruleSet, pod({}, 'quay.io/a/b', { hostPID: true }));
  expect(status.message.match(/(?<=^rule workload-)[\w-]+/gm)).toEqual([
    'no-node-access',
    'owner',
    'registries',
    'versioned-images',
  ]);
});

test('a custom kind with a pod template gets the rules for workloads', async () => {
  const map = (properties) => ({ type: 'object', properties });
  const template = map({
    spec: map({ containers: { type: 'array' }, volumes: { type: 'array' }, hostPID: { type: 'boolean' } }),
  });
  const rollouts = customKind('argoproj.io', 'Rollout', { versions: { v1: { spec: { template } } } });
  const text = await initFromCrds([{ name: 'crd.json', text: JSON.stringify(rollouts.crd) }], {
    resourceArg: 'rollouts',
    schemaUrl: '',
  });
  expect(parse(text).rules[0]).toMatchObject({
    name: 'rollout-owner',
    match: [{ ...rollouts.match, podTemplate: 'spec.template' }],
  });
  expect(load(enforced(text)).warnings).toEqual([]);
});

test('text from a schema stays text', async () => {
  expect(await init('odd')).toMatch(/^[ -~\n]*$/);
  expect((await examplesOf('odd')).setFields.fields).toEqual([
    { field: `spec[${JSON.stringify(ODD)}]`, value: ODD },
  ]);
});
