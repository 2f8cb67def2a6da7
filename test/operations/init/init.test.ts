import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { checkSchemas } from '../../../src/operations/check/check.js';
import { crdCatalog } from '../../../src/operations/check/crd-catalog.js';
import { initFromCrds } from '../../../src/operations/init/init.js';
import { RULE_TYPES } from '../../../src/rules/registry.js';
import { widgetClasses } from '../../support/kinds.js';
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
    expect(rules.map(({ type }) => type).sort()).toEqual(RULE_TYPES.map(({ key }) => key).sort());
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

test('text from a schema stays text', async () => {
  expect(await init('odd')).toMatch(/^[ -~\n]*$/);
  expect((await examplesOf('odd')).setFields.fields).toEqual([
    { field: `spec[${JSON.stringify(ODD)}]`, value: ODD },
  ]);
});
