import { expect, test } from 'vitest';
import { admit, rules } from '../support/admit.js';
import { widgets } from '../support/kinds.js';
import { countsIn, warningRules } from './reply-fixtures.js';

test.each([
  [[12, 8], [12, 8], undefined],
  [[30, 1, 2], [16, 1, 2], '14 more warnings were dropped: 14 of rule-0'],
  [[8, 8, 8], [7, 6, 6], '5 more warnings were dropped: 1 of rule-0, 2 of rule-1, 2 of rule-2'],
  [
    Array(21).fill(1),
    [...Array(19).fill(1), 0, 0],
    '2 more warnings were dropped: 1 of rule-19, 1 of rule-20',
  ],
])('rules with %j warnings get %j of the 20', async (counts, shares, summary) => {
  const { entries, object } = warningRules(counts);
  const { warnings } = await admit(rules(...entries), object);
  expect(countsIn(warnings, counts.length)).toEqual(shares);
  expect(warnings.filter((text) => !text.startsWith('rule-'))).toEqual(summary ? [summary] : []);
});

const invalid = { setOnce: { fields: ['spec.a'] } };
const forbidden = { setOnce: { fields: ['spec.b'], message: 'ask the platform team' } };

test.each([
  ['first', [forbidden, invalid]],
  ['last', [invalid, forbidden]],
])('a 403 wins over a 422 when its rule is %s', async (_place, entries) => {
  const change = async (spec) =>
    (await admit(rules(...entries), widgets.object('w', spec), { old: widgets.object('w', { a: 1, b: 1 }) }))
      .status;
  expect((await change({ a: 2, b: 1 })).code).toBe(422);
  expect(await change({ a: 2, b: 2 })).toEqual({
    status: 'Failure',
    code: 403,
    reason: 'Forbidden',
    message: 'ask the platform team',
  });
});
