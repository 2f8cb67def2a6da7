import fc from 'fast-check';
import { expect, test } from 'vitest';
import { globMatcher, globToPattern } from '../../src/base/glob.js';
import { admit, rules } from '../support/admit.js';
import { widgets } from '../support/kinds.js';

const withWhen = (operator, values) =>
  rules({
    setFields: { fields: [{ field: 'spec.out', value: 1, when: [{ field: 'spec.in', operator, values }] }] },
  });

test.each([
  [
    'Matches',
    ['reg.example.com/*'],
    ['reg.example.com/a/b:1', 'reg.example.com/'],
    ['regxexample.com/a', 'x/reg.example.com/a', undefined],
  ],
  ['Matches', ['?*'], ['a', '\n', 0, false], ['', null, undefined, {}, ['a']]],
  ['Matches', ['a?c', '80*'], ['abc', 'a😀c', 8080], ['ac', 'abbc', 'abc\n', 80.5]],
  ['Matches', ['[a]+(b|c)\\'], ['[a]+(b|c)\\'], ['ab']],
  ['NotMatches', ['*:latest', '*-dev*'], ['a:1', undefined, null, {}], ['a:latest', 'a-dev:1']],
  [
    'Contains',
    ['ALL', 3],
    [['a', 'ALL'], ['3'], [3]],
    [[], ['all'], 'ALL', [['ALL']], { ALL: 1 }, undefined],
  ],
  [
    'Gt',
    ['500m'],
    ['501m', 1, '1', 0.6, '1Ki', '1e0', '+.6'],
    ['500m', '0.5', 0, '-1', 'big', '1 ', '1e999999999', true, undefined],
  ],
  ['Lt', ['2Gi'], ['2G', '2047Mi', 2147483647], ['2048Mi', '2147483648', '1Ti', '1gi']],
  ['Gt', ['0.0'], ['1e-12'], ['0m']],
  ['Gt', [2], [3, '3'], ['3000m', '1k', 2.5]],
  ['Gt', ['2000m'], [3, '3000m', '1k', 2.5], [2]],
])('%s %j', async (operator, values, holding, failing) => {
  const ruleSet = withWhen(operator, values);
  const holds = async (value) =>
    (await admit(ruleSet, widgets.object('w', { in: value }))).object.spec.out === 1;
  for (const value of holding) expect(await holds(value), JSON.stringify(value)).toBe(true);
  for (const value of failing) expect(await holds(value), JSON.stringify(value)).toBe(false);
});

test.each([
  ['Matches', [], 'Matches needs values'],
  ['Contains', undefined, 'Contains needs values'],
  ['Lt', ['2GB'], 'Lt needs one integer or quantity in values, such as 3, 500m or 2Gi'],
])('loading refuses %s %j', (operator, values, message) => {
  expect(() => withWhen(operator, values)).toThrow(message);
});

test('a glob fits what its regular expression does', () => {
  const textOf = (...units) => fc.string({ unit: fc.constantFrom(...units), maxLength: 7 });
  fc.assert(
    fc.property(textOf('a', 'b', '.', '*', '*', '?'), textOf('a', 'b', '.', '😀'), (glob, text) => {
      expect(globMatcher([glob])(text)).toBe(new RegExp(`^${globToPattern(glob)}$`, 'su').test(text));
    }),
    { seed: 1, numRuns: 5000 },
  );
});

test('a glob with many stars does not backtrack', () => {
  // One regular expression for this glob would not end.
  expect(globMatcher([`${'*a'.repeat(30)}*b`])('a'.repeat(1_000_000))).toBe(false);
});
