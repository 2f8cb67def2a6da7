import { expect, test } from 'vitest';
import { review } from '../../src/index.js';
import { admit, rules } from '../support/admit.js';
import { reviewOf, widgets } from '../support/kinds.js';

const freezing = (settings) => rules({ setOnce: { fields: ['spec.a', 'spec.b'], ...settings } });
const update = (ruleSet, before, after, request) =>
  admit(ruleSet, widgets.object('w', after, { deletionTimestamp: '2025-01-01T00:00:00Z' }), {
    old: widgets.object('w', before),
    request,
  });

test.each([
  [{}, { a: 1 }, true],
  [{ a: '' }, { a: 1 }, true],
  [{ a: null }, undefined, true],
  [{ a: { x: 1, y: [2] } }, { a: { y: [2], x: 1 }, other: 1 }, true],
  [{ a: 0 }, { a: 1 }, false],
  [{ a: false }, {}, false],
  [{ a: 1 }, { a: '1' }, false],
  [{ a: 'x' }, { a: '' }, false],
  [{ a: [1, 2] }, { a: [2, 1] }, false],
  [{ a: 'x' }, undefined, false],
  [{ a: 'x' }, ['a'], false],
])('from %j to %j: allowed is %j', async (before, after, allowed) => {
  expect((await update(freezing(), before, after)).allowed).toBe(allowed);
});

test('integers that differ beyond 2^53 differ', async () => {
  const body = JSON.stringify(reviewOf(widgets.object('w', { a: 'NEW' }), widgets.object('w', { a: 'OLD' })));
  const { response } = await review(
    freezing(),
    body.replace('"NEW"', '9007199254740993').replace('"OLD"', '9007199254740992'),
  );
  expect(response.status.message).toContain('Invalid value: 9007199254740993: field is immutable');
});

test('there is a cause for each field, across rules', async () => {
  const { status } = await update(
    rules({ setOnce: { fields: ['spec.a', 'spec.b'] } }, { setOnce: { fields: ['spec.c'] } }),
    { a: 1, b: 1, c: 1 },
    {},
  );
  expect(status.details.causes.map(({ field }) => field)).toEqual(['spec.a', 'spec.b', 'spec.c']);
});

test('a message makes it a 403, and an exempt group may correct a value', async () => {
  const ruleSet = freezing({ message: 'ask the platform team', exemptGroups: ['platform'] });
  expect((await update(ruleSet, { a: 1 }, { a: 2 })).status).toMatchObject({
    code: 403,
    reason: 'Forbidden',
    message: 'ask the platform team',
  });
  expect((await update(ruleSet, { a: 1 }, { a: 2 }, { userInfo: { groups: ['platform'] } })).allowed).toBe(
    true,
  );
});
