import { expect, test } from 'vitest';
import { admit, rules } from '../../support/admit.js';
import { widgetClasses, widgets } from '../../support/kinds.js';

const selecting = (settings) =>
  rules({
    selectClass: {
      classes: [widgetClasses.match],
      defaultSelector: { matchLabels: { tier: 'basic' } },
      ...settings,
    },
  });
const aClass = (name, labels, metadata) =>
  widgetClasses.object(name, {}, { uid: `uid-${name}`, labels, ...metadata });
const namespace = (selector) => ({
  apiVersion: 'v1',
  kind: 'Namespace',
  metadata: { name: 'default', annotations: { 'kube-usher.dev/default-class-selector': selector } },
});
const claim = (spec) => widgets.object('claim', spec);
const specOf = async (spec, options, settings) =>
  (await admit(selecting(settings), claim(spec), options)).object.spec;
const asDefault = { annotations: { 'resourceclass.crossplane.io/is-default-class': 'true' } };
const [gold, basic, marked] = [
  aClass('gold', { tier: 'gold', ssd: '' }),
  aClass('basic', { tier: 'basic' }),
  aClass('marked', {}, asDefault),
];
const refTo = (name) => ({ apiVersion: 'example.com/v1', kind: 'WidgetClass', name, uid: `uid-${name}` });

test('defaults come from the namespace, then a default class, then the rule', async () => {
  expect(await specOf({}, { objects: [namespace('tier=gold, ssd='), marked, gold, basic] })).toEqual({
    classSelector: { matchLabels: { tier: 'gold', ssd: '' } },
    classRef: refTo('gold'),
  });
  expect(await specOf({}, { objects: [marked, gold, basic] })).toEqual({ classRef: refTo('marked') });
  expect(await specOf({}, { objects: [gold, basic] })).toEqual({
    classSelector: { matchLabels: { tier: 'basic' } },
    classRef: refTo('basic'),
  });
});

test('with no lookups only the rule default applies, and nothing is denied', async () => {
  expect(await specOf({}, {}, { onNoMatch: 'deny' })).toEqual({
    classSelector: { matchLabels: { tier: 'basic' } },
  });
});

test.each([
  [{ tier: 'gold' }, 'gold'],
  [{ matchLabels: { tier: 'gold' } }, 'gold'],
  [{ matchExpressions: [{ key: 'tier', operator: 'In', values: ['gold', 'x'] }] }, 'gold'],
  [{ matchExpressions: [{ key: 'tier', operator: 'NotIn', values: ['basic'] }] }, 'gold'],
  [{ matchExpressions: [{ key: 'ssd', operator: 'Exists' }] }, 'gold'],
  [
    { matchLabels: { tier: 'gold' }, matchExpressions: [{ key: 'ssd', operator: 'DoesNotExist' }] },
    undefined,
  ],
  [{ matchExpressions: [{ key: 'constructor', operator: 'Exists' }] }, undefined],
  [{ matchExpressions: [{ key: 'tier', operator: 'Like' }] }, undefined],
  [{ matchLabel: { tier: 'gold' } }, undefined],
  [{}, 'basic'],
  [{ matchLabels: {}, matchExpressions: null }, 'basic'],
])('the selector %j picks %j', async (classSelector, name) => {
  expect((await specOf({ classSelector }, { objects: [gold, basic] })).classRef?.name).toBe(name);
});

test('weight wins, then the newest, then the lowest name; a terminating class never does', async () => {
  const at = (year, weight, more) => ({
    creationTimestamp: `${year}-01-01T00:00:00Z`,
    annotations: { 'kube-usher.dev/class-weight': weight },
    ...more,
  });
  const ranked = [
    ['z', at(2020, '10')],
    ['y', at(2020, '9')],
    ['x', at(2024, 'junk')],
    ['a', at(2022)],
    ['b', at(2022)],
    ['w', at(2025, '-1')],
  ];
  const objects = ranked.map(([name, metadata]) => aClass(name, { tier: 'basic' }, metadata));
  const dying = aClass(
    'dying',
    { tier: 'basic' },
    at(2025, '99', { deletionTimestamp: '2025-01-01T00:00:00Z' }),
  );
  for (const [index, [name]] of ranked.entries()) {
    expect((await specOf({}, { objects: [dying, ...objects.slice(index).reverse()] })).classRef.name).toBe(
      name,
    );
  }
});

test('several defaults and a bad annotation draw warnings', async () => {
  const { warnings } = await admit(selecting(), claim({}), {
    objects: [namespace('tier'), marked, aClass('other', {}, asDefault)],
  });
  expect(warnings.join('\n')).toMatch(
    /"tier" is not a label written as key=value[^]*2 classes are marked as the default/,
  );
});

test('no match warns or denies', async () => {
  expect((await admit(selecting(), claim({}), { objects: [] })).warnings).toContain(
    'rule-0: spec.classSelector matches no class',
  );
  expect((await admit(selecting({ onNoMatch: 'deny' }), claim({}), { objects: [] })).status.code).toBe(403);
});

test.each([{ classRef: { name: 'mine' } }, { resourceRef: { name: 'db' } }])(
  'a placed claim is left alone: %j',
  async (spec) => {
    expect(await specOf(spec, { objects: [basic] })).toEqual(spec);
  },
);

const stored = { classSelector: { tier: 'basic' }, classRef: refTo('old') };
test.each([
  [stored, {}, stored],
  [stored, { classSelector: stored.classSelector }, stored],
  [stored, { classSelector: { tier: 'gold' } }, { classSelector: { tier: 'gold' } }],
  [stored, { classRef: stored.classRef }, { classRef: stored.classRef }],
  [{ classSelector: stored.classSelector }, {}, { classSelector: stored.classSelector }],
  [{}, {}, {}],
])('an UPDATE carries over and never picks, case %#', async (before, submitted, expected) => {
  expect(await specOf(submitted, { old: claim(before), objects: [gold, basic] })).toEqual(expected);
});

test("a parent that is someone else's data is not rewritten", async () => {
  const result = await admit(selecting(), claim(['a list']));
  expect(result).toMatchObject({ allowed: true, warnings: [expect.stringContaining('cannot be written')] });
  expect(result.patch).toBeUndefined();
});

test.each([
  { classRef: {} },
  { classRef: { name: '' } },
  { classRef: { kind: 'WidgetClass' } },
  { classRef: [] },
  { resourceRef: {} },
  { resourceRef: { name: null } },
])('a reference to nothing places no claim: %j', async (spec) => {
  const denying = selecting({ onNoMatch: 'deny' });
  expect((await admit(denying, claim(spec), { objects: [] })).allowed).toBe(false);
  expect((await admit(denying, claim(spec), { objects: [basic] })).object.spec.classRef).toEqual(
    refTo('basic'),
  );
});

test('an update that empties the reference gets it back', async () => {
  expect(await specOf({ ...stored, classRef: {} }, { old: claim(stored), objects: [] })).toEqual(stored);
});

test("a namespace's selector that is too long to keep is ignored, not cut", async () => {
  const { object, warnings } = await admit(selecting(), claim({}), {
    objects: [namespace(`tier=gold${' '.repeat(5000)},a=b`), gold, basic],
  });
  expect([object.spec.classRef.name, warnings.at(-1)]).toEqual([
    'basic',
    expect.stringContaining('more than 4096 characters'),
  ]);
});
