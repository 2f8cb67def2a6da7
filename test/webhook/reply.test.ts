import { expect, test } from 'vitest';
import { admit, rules } from '../support/admit.js';
import { widgets } from '../support/kinds.js';

test('warnings stop at 20, counted over all rules', async () => {
  const keys = Array.from({ length: 24 }, (_, index) => `k${index}`);
  const copying = (start) => ({
    copyToLabels: { fields: keys.slice(start, start + 8).map((key) => `spec.${key}`) },
  });
  // A list cannot be copied to a label, so each field draws a warning.
  const object = widgets.object('w', Object.fromEntries(keys.map((key) => [key, []])));
  const { warnings } = await admit(rules(copying(0), copying(8), copying(16)), object);
  expect(warnings).toEqual(
    keys.slice(0, 20).map((key) => expect.stringContaining(`spec.${key} holds a list`)),
  );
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
