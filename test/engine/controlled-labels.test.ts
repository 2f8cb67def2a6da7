import { expect, test } from 'vitest';
import { admit, rules } from '../support/admit.js';
import { builtIn } from '../support/kinds.js';

const RECORD = 'kube-usher.dev/written-labels';
const match = [builtIn.pods, builtIn.replicaSets];
const ruleSet = rules({
  match,
  copyToLabels: {
    fields: [
      { field: 'metadata.annotations.tier', label: 'tier' },
      { field: 'spec.zones[*]', label: 'zone.io/' },
    ],
  },
});
const owner = { apiVersion: 'apps/v1', kind: 'ReplicaSet', name: 'shop', uid: 'u', controller: true };
const pod = (tier, labels, record, ownerReferences = [owner]) => ({
  apiVersion: 'v1',
  kind: 'Pod',
  metadata: { name: 'p', ownerReferences, labels, annotations: { tier, [RECORD]: record } },
});
const kept = (key, kind = 'Pod') =>
  `rule-0: label "${key}" is left as it is: the ${kind}'s controller may select by it`;

test.each([
  ['removed', undefined, 'tier'],
  ['changed', 'gold', 'tier'],
  ['removed from under a prefix', undefined, 'zone.io/a'],
])('a label that a controlled Pod is created with is not %s, then or later', async (_how, tier, key) => {
  const object = pod(tier, { [key]: 'web' });
  for (const old of [undefined, object]) {
    const { patch, warnings } = await admit(ruleSet, object, { old });
    expect([patch, warnings]).toEqual([undefined, [kept(key)]]);
  }
});

test('nor does it follow its field because the two once agreed', async () => {
  const old = pod('web', { tier: 'web' });
  expect((await admit(ruleSet, old)).patch).toBeUndefined();
  expect((await admit(ruleSet, pod('gold', { tier: 'web' }), { old })).patch).toBeUndefined();
});

test('a label that we add is recorded, and then follows its field', async () => {
  const { object: old } = await admit(ruleSet, pod('gold', { app: 'shop' }));
  expect(old).toEqual(pod('gold', { app: 'shop', tier: 'gold' }, 'tier=gold'));
  expect((await admit(ruleSet, old)).patch).toBeUndefined();
  const after = async (tier, label) =>
    (await admit(ruleSet, pod(tier, { app: 'shop', tier: label }, 'tier=gold'), { old })).object;
  expect(await after('basic', 'gold')).toEqual(pod('basic', { app: 'shop', tier: 'basic' }, 'tier=basic'));
  expect(await after(undefined, 'gold')).toEqual(pod(undefined, { app: 'shop' }));
  expect(await after('gold', 'edited')).toEqual(old);
});

test('a record that was copied into a template is not believed', async () => {
  expect((await admit(ruleSet, pod('basic', { tier: 'gold' }, 'tier=gold'))).object).toEqual(
    pod('basic', { tier: 'gold' }),
  );
});

test('a Pod with no controller is corrected, and gets no record', async () => {
  const owners = [{ ...owner, controller: false }];
  expect((await admit(ruleSet, pod('gold', { tier: 'web' }, undefined, owners))).object).toEqual(
    pod('gold', { tier: 'gold' }, undefined, owners),
  );
});

const replicaSet = (spec) => ({
  ...pod('gold', { app: 'shop' }),
  apiVersion: 'apps/v1',
  kind: 'ReplicaSet',
  spec,
});

test('a ReplicaSet gets no label that its selector rules out', async () => {
  const selector = { matchExpressions: [{ key: 'tier', operator: 'DoesNotExist' }] };
  const { patch, warnings } = await admit(ruleSet, replicaSet({ selector }));
  expect([patch, warnings]).toEqual([undefined, [kept('tier', 'ReplicaSet')]]);
});

test.each([
  ['metadata.name', { normalizeName: { when: 'always', suffixFrom: 'spec.id' } }],
  [
    'spec.template.spec.hostname',
    { fillFromOwner: { field: 'spec.template.spec.hostname', owner: { group: 'apps', kind: 'ReplicaSet' } } },
  ],
])('no rule changes the %s that a controller gave', async (path, rule) => {
  const { patch, warnings } = await admit(rules({ match, ...rule }), replicaSet({ id: 1 }));
  expect([patch, warnings[0]]).toEqual([undefined, expect.stringContaining(`${path} is left as it is`)]);
});

test('warn mode names a label that would be kept, beside those that would be written', async () => {
  const trial = rules({ ...ruleSet.rules[0].source, mode: 'warn' });
  const { warnings } = await admit(trial, pod('gold', { 'zone.io/a': 'true' }));
  expect(warnings).toEqual(['rule-0: would set metadata.labels.tier to "gold"', kept('zone.io/a')]);
});
