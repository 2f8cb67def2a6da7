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

const deniedFields = async (settings, before, after) =>
  ((await update(freezing(settings), before, after)).status?.details.causes ?? []).map(({ field }) => field);
const [a1, a2, b1] = [
  { name: 'a', v: 1 },
  { name: 'a', v: 2 },
  { name: 'b', v: 1 },
];

test.each([
  [{}, { a: 1 }, ['spec.a']],
  [undefined, { a: false }, ['spec.a']],
  [{ a: '' }, { a: 1 }, ['spec.a']],
  [{ a: 1 }, {}, ['spec.a']],
  [{ a: '' }, { a: null }, []],
  [{ a: null }, undefined, []],
])('from create, %j to %j is denied for %j', async (before, after, fields) => {
  expect(await deniedFields({ from: 'create' }, before, after)).toEqual(fields);
});

test.each([
  ['[*]', 'set', [a1, b1], [b1, a1], []],
  ['[*]', 'set', [a1, b1], [b1, a2], [1]],
  ['[*]', 'set', [a1, b1], [b1], [0]],
  ['[*]', 'set', [a1], [b1], [0]],
  ['[*]', 'set', [a1], [b1, a1], []],
  ['[*]', 'set', [{ name: 'a' }], [], []],
  ['[*]', 'set', [{ v: 1 }, { v: 2 }], [{ v: 2 }, { v: 1 }], [0, 1]],
  ['[*]', 'set', [{ v: 1 }], [{ v: 1 }, { v: 2 }], []],
  ['[*]', 'set', [a1], [a1, a2], [1]],
  ['[*]', 'set', [a1], [a1, a1], []],
  ['[*]', 'create', [a1], [a1, b1], [1]],
  ['[*]', 'create', [a1], [{ name: 'b' }, a1], []],
  ['[name=a]', 'set', [a1, b1], [a1], []],
  ['[name=a]', 'set', [a1], [a1, { name: 'a' }], [1]],
  ['[name=a]', 'create', [b1], [b1, a1], [1]],
])('%s from %s: %j to %j is denied at %j', async (step, from, before, after, indexes) => {
  expect(await deniedFields({ fields: [`spec.l${step}.v`], from }, { l: before }, { l: after })).toEqual(
    indexes.map((index) => `spec.l[${index}].v`),
  );
});

test.each([
  ['spec.n', { n: 1, a: 1 }, { n: 2, a: 1 }, []],
  ['spec.n', { n: 1, a: { b: [1] } }, { a: { b: [2] }, c: 1 }, ['spec.a.b[0]', 'spec.c']],
  ['spec.n', { n: 1 }, undefined, ['spec']],
  ['spec.m.n', { a: 1 }, { a: 1, m: { n: 1 } }, []],
  ['spec.m.n', { a: 1 }, { a: 1, m: { n: 1, o: 1 } }, ['spec.m.o']],
  ['spec.m.n', { m: { n: 1 } }, { m: 'text' }, ['spec.m']],
  ['spec.l[*].v', { l: [a1, b1] }, { l: [a2, { name: 'b' }] }, []],
  ['spec.l[*].v', { l: [a1] }, { l: [a1, b1] }, ['spec.l']],
  ['spec.l[*].v', { l: [a1, b1] }, { l: [b1, a1] }, ['spec.l[0].name', 'spec.l[1].name']],
  ['spec.l[name=a]', { l: [b1] }, { l: [a2, b1] }, []],
  ['spec.l[name=a]', { l: [b1] }, { l: [a1] }, ['spec.l']],
  ['spec.l[name=b].v', { l: [a1, b1] }, { l: [a2, { name: 'b' }] }, ['spec.l[0].v']],
])('spec except %s: %j to %j is denied for %j', async (except, before, after, fields) => {
  expect(await deniedFields({ fields: ['spec'], except: [except] }, before, after)).toEqual(fields);
});

test('except can free one element of those that a field reaches', async () => {
  const settings = { fields: ['spec.l[*].v'], except: ['spec.l[name=a].v'] };
  expect(await deniedFields(settings, { l: [a1, b1] }, { l: [b1, a2] })).toEqual([]);
  expect(await deniedFields(settings, { l: [a1, b1] }, { l: [] })).toEqual(['spec.l[1].v']);
});

test('a denial stays short, however long the list or deep the change', async () => {
  const list = (v) => ({ l: Array.from({ length: 500 }, () => ({ v })) });
  expect(await deniedFields({ fields: ['spec.l[*].v'] }, list(1), list(2))).toHaveLength(10);
  const deep = (leaf) => '{"a":'.repeat(9000) + leaf + '}'.repeat(9000);
  const body = JSON.stringify(reviewOf(widgets.object('w', 'NEW'), widgets.object('w', 'OLD')));
  const { response } = await review(
    freezing({ fields: ['spec'], except: ['spec.n'] }),
    body.replace('"NEW"', deep(1)).replace('"OLD"', deep(2)),
  );
  expect(response.status.details.causes).toMatchObject([{ field: `spec${'.a'.repeat(23)}` }]);
});

test.each([
  ['replicas', 'it is under none of the fields'],
  ['spec', 'it frees all of spec.a'],
  ['spec.a[', 'is not a path'],
])('the except %s is refused, with its place', (except, problem) => {
  expect(() => freezing({ except: ['spec.a.b', except] })).toThrow(
    new RegExp(`rules.yaml:\\d+.*setOnce.except\\[1\\]: .*${problem}`),
  );
});

test('only an exempt user may take an object out of the selector', async () => {
  const ruleSet = rules({
    objectSelector: { matchLabels: { frozen: 'yes' } },
    setOnce: { fields: ['spec.a'], exemptUsers: ['root'] },
  });
  const leave = (userInfo) =>
    admit(ruleSet, widgets.object('w'), {
      old: widgets.object('w', {}, { labels: { frozen: 'yes' } }),
      request: { userInfo },
    });
  expect((await leave({ username: 'dev', groups: ['root'] })).status.message).toContain(
    "metadata.labels: Invalid value: null: this takes the object out of the rule's selector",
  );
  expect(await leave({ username: 'root' })).toMatchObject({
    allowed: true,
    warnings: [expect.stringContaining('which the user "root" may do')],
  });
});
