import { expect, test } from 'vitest';
import { loadRules } from '../../src/index.js';
import { admit, rules } from '../support/admit.js';
import { builtIn, rulesText } from '../support/kinds.js';
import { gold, MARK, namespace, widget } from './scope-fixtures.js';

const tierExpression = (operator, ...values) => ({
  matchExpressions: [{ key: 'tier', operator, ...(values.length > 0 && { values }) }],
});

test.each([
  [{ objectSelector: gold }, widget('gold'), {}, true],
  [{ objectSelector: gold }, widget(), {}, false],
  [{ objectSelector: {} }, widget(), {}, true],
  [{ namespaceSelector: gold }, widget(), { objects: [namespace('gold')] }, true],
  [{ namespaceSelector: gold }, widget('gold'), { objects: [namespace('basic')] }, false],
  [
    { namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': 'default' } } },
    widget(),
    { objects: [namespace()] },
    true,
  ],
  [{ namespaceSelector: gold }, widget(), { request: { namespace: undefined } }, true],
  [
    { namespaceSelector: gold, match: [builtIn.namespaces] },
    namespace('gold'),
    { objects: [namespace('basic')] },
    true,
  ],
  [
    { namespaceSelector: gold, match: [builtIn.namespaces] },
    namespace('basic'),
    { objects: [namespace('gold')] },
    false,
  ],
])('selectors, case %#: %j', async (scope, object, options, acts) => {
  const { patch, warnings } = await admit(rules({ ...MARK, ...scope }), object, options);
  expect([patch !== undefined, warnings]).toEqual([acts, []]);
});

test('an objectSelector sees what earlier rules wrote', async () => {
  const labelling = { setFields: { fields: [{ field: 'metadata.labels.tier', value: 'gold' }] } };
  expect((await admit(rules(labelling, { ...MARK, objectSelector: gold }), widget())).object.spec).toEqual({
    marked: true,
  });
  expect(() => rules({ ...MARK, objectSelector: gold }, labelling)).toThrow(
    'reads metadata.labels.tier before',
  );
});

test.each([
  [{ namespaces: ['a'] }, { namespaces: ['b'] }, true],
  [{ namespaces: ['a'] }, { excludeNamespaces: ['a'] }, true],
  [{ namespaces: ['a', 'b'] }, { excludeNamespaces: ['a'] }, false],
  [{ namespaceSelector: gold }, { namespaceSelector: tierExpression('In', 'basic') }, true],
  [{ namespaceSelector: gold }, { namespaceSelector: tierExpression('NotIn', 'basic') }, false],
  [{ objectSelector: gold }, { objectSelector: tierExpression('NotIn', 'gold') }, true],
  [{ objectSelector: tierExpression('Exists') }, { objectSelector: tierExpression('DoesNotExist') }, true],
  [{ objectSelector: gold }, { namespaceSelector: tierExpression('DoesNotExist') }, false],
])('rules with %j and %j may write one field: %j', (first, second, loads) => {
  for (const rule of [MARK, { copyToLabels: { fields: ['spec.a'] } }]) {
    const load = expect(() => rules({ ...rule, ...first }, { ...rule, ...second }));
    (loads ? load.not : load).toThrow('written by rule');
  }
});

test('selectors do not keep rules apart by a label that one of them writes', () => {
  const moving = {
    setFields: {
      fields: [...MARK.setFields.fields, { field: 'metadata.labels.tier', value: 'basic', overwrite: true }],
    },
  };
  expect(() =>
    rules({ ...moving, objectSelector: gold }, { ...MARK, objectSelector: tierExpression('In', 'basic') }),
  ).toThrow('also overwritten');
});

test.each([
  [{ tier: 'gold' }, 'objectSelector.tier: unknown key'],
  [tierExpression('In'), 'objectSelector: In needs values'],
  [{ matchLabels: { tier: 'a b' } }, 'objectSelector: "a b" is not a label value'],
  [{ matchLabels: { 'a b': 'c' } }, 'objectSelector: "a b" is not a label key'],
])('the selector %j is refused', (objectSelector, message) => {
  expect(() => rules({ ...MARK, objectSelector })).toThrow(`rules[0].${message}`);
});

test('a RuleSet may carry metadata', () => {
  const text = JSON.stringify({ ...JSON.parse(rulesText(MARK)), metadata: { name: 'rules' } });
  expect(loadRules([{ name: 'rules', text }]).rules).toHaveLength(1);
});

test.each([
  [{ namespaceSelector: gold, setFields: { fields: [{ field: 'spec.plan', value: 'gold' }] } }],
  [{ setFields: { fields: [{ field: 'spec.plan', fromNamespace: 'metadata.labels.tier' }] } }],
])('while the Namespace is not known, no later default stands in for it, case %#', async (first) => {
  const fields = [
    { field: 'spec.plan', value: 'basic' },
    { field: 'spec.copy', from: 'spec.plan', value: 'none' },
    { field: 'spec.other', value: 1 },
  ];
  const specWith = async (objects) =>
    (await admit(rules(first, { setFields: { fields } }), widget(), { objects })).object.spec;
  expect(await specWith([])).toEqual({ other: 1 });
  expect(await specWith([namespace('gold')])).toEqual({ plan: 'gold', copy: 'gold', other: 1 });
});
