import { expect, test } from 'vitest';
import { admit, rules } from '../support/admit.js';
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
