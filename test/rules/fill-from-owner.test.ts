import { expect, test } from 'vitest';
import { admit, rules, sha } from '../support/admit.js';
import { ownedBy, widgets } from '../support/kinds.js';

const filling = (dropOwner) =>
  rules({
    fillFromOwner: {
      field: 'spec.cluster',
      owner: { group: 'cluster.x-k8s.io', kind: 'Cluster' },
      dropOwner,
    },
  });
const stranger = { ...ownedBy('stranger'), apiVersion: 'other.example.com/v1' };
const owned = (cluster, ownerReferences = [stranger, ownedBy('a'), ownedBy('b')]) =>
  widgets.object('w', { cluster }, { ownerReferences });

test.each([
  [undefined, 'a'],
  [null, 'a'],
  ['', 'a'],
  ['mine', 'mine'],
])('the field %j becomes %j', async (cluster, expected) => {
  expect((await admit(filling(), owned(cluster))).object).toEqual(owned(expected));
});

test('an update fills a field that was never set, but not one that it unsets', async () => {
  expect((await admit(filling(), owned(), { old: owned() })).object.spec.cluster).toBe('a');
  expect((await admit(filling(), owned(), { old: owned('a') })).patch).toBeUndefined();
});

test('dropOwner waits until the field is stored, and drops only that owner', async () => {
  expect((await admit(filling(true), owned())).object).toEqual(owned('a'));
  expect((await admit(filling(true), owned('b'), { old: owned() })).patch).toBeUndefined();
  expect((await admit(filling(true), owned('b'), { old: owned('b') })).object).toEqual(
    owned('b', [stranger, ownedBy('a')]),
  );
  expect((await admit(filling(false), owned('b'), { old: owned('b') })).patch).toBeUndefined();
});

const into = (field, more) => ({
  fillFromOwner: { field, owner: { group: 'cluster.x-k8s.io', kind: 'Cluster' }, ...more },
});

test.each([
  ['metadata.labels.owner', ({ metadata }) => metadata.labels.owner],
  ['spec.template.metadata.labels.owner', ({ spec }) => spec.template.metadata.labels.owner],
  ['spec.selector.matchLabels.owner', ({ spec }) => spec.selector.matchLabels.owner],
])('a name too long for %s gets the safe encoding, and its owner stays', async (field, read) => {
  const name = 'n'.repeat(64);
  const ruleSet = rules(into(field, { dropOwner: true }));
  const { object } = await admit(ruleSet, owned(undefined, [ownedBy(name)]));
  expect(read(object)).toBe(`${'n'.repeat(46)}-${sha(name, 16)}`);
  expect((await admit(ruleSet, object, { old: object })).patch).toBeUndefined();
});

test('a label key that Kubernetes refuses loads with a warning, and is not written', async () => {
  const ruleSet = rules(into('metadata.labels["a b"]'));
  expect(ruleSet.warnings).toEqual([
    expect.stringContaining('fillFromOwner.field: Kubernetes allows no such key'),
  ]);
  expect((await admit(ruleSet, owned())).patch).toBeUndefined();
});

test('an object that is being deleted is not filled', async () => {
  const old = owned();
  old.metadata.deletionTimestamp = '2025-01-01T00:00:00Z';
  expect((await admit(filling(), old, { old })).patch).toBeUndefined();
});

test('dropOwner declares its write, and two rules that drop one owner still work together', async () => {
  const ruleSet = rules(into('spec.a', { dropOwner: true }), into('spec.b', { dropOwner: true }));
  expect(ruleSet.rules[0].writes).toEqual([
    ['spec', 'a'],
    ['metadata', 'ownerReferences'],
  ]);
  const old = widgets.object('w', { a: 'prod' }, { ownerReferences: [ownedBy('prod')] });
  expect((await admit(ruleSet, old, { old })).object).toEqual(
    widgets.object('w', { a: 'prod', b: 'prod' }, { ownerReferences: [] }),
  );
});

const members = (list) => widgets.object('w', { list }, { ownerReferences: [ownedBy('a')] });

test.each([
  ['[*]', [{ name: 'x' }, { c: 'mine' }, {}], [{ name: 'x', c: 'a' }, { c: 'mine' }, { c: 'a' }]],
  ['[name=x]', [{ name: 'y' }, { name: 'x' }], [{ name: 'y' }, { name: 'x', c: 'a' }]],
  ['[name=x]', [{ name: 'y' }], [{ name: 'y' }]],
  ['[*]', undefined, undefined],
])('%s fills the elements of %j, and creates none', async (step, list, expected) => {
  const { object, warnings } = await admit(rules(into(`spec.list${step}.c`)), members(list));
  expect(object).toEqual(members(expected));
  expect(String(warnings)).not.toContain('cannot be written');
});

test('an update fills a new element, but not one that it unsets, wherever that moves', async () => {
  const { object } = await admit(rules(into('spec.list[*].c')), members([{ name: 'y' }, { name: 'x' }]), {
    old: members([{ name: 'x', c: 'a' }]),
  });
  expect(object.spec.list).toEqual([{ name: 'y', c: 'a' }, { name: 'x' }]);
});

test('dropOwner takes [name=x], but not [*]', async () => {
  const stored = members([{ name: 'x', c: 'a' }]);
  const { object } = await admit(rules(into('spec.list[name=x].c', { dropOwner: true })), stored, {
    old: stored,
  });
  expect(object.metadata.ownerReferences).toEqual([]);
  expect(() => rules(into('spec.list[*].c', { dropOwner: true }))).toThrow('dropOwner: a field with [*]');
});
