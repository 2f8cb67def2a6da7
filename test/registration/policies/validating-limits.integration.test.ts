import { beforeAll, expect, test } from 'vitest';
import { planAdmission } from '../../../src/registration/registration.js';
import { rules } from '../../support/admit.js';
import { describeWithCluster } from '../../support/cluster-suite.js';
import { customKind } from '../../support/kinds.js';
import { numbered } from '../../support/sized.js';
import { enforceWithDeadWebhook, outcomeOf, VALIDATION } from '../../support/validating-policies.js';

// An expression that passes CEL's cost limit fails, and `outcomeOf` then throws.

const freezing = (fields, except) => ({ setOnce: { fields, except, from: 'create' } });
const RULES = {
  OneMap: [freezing(['spec'], ['spec.free'])],
  ManyMaps: numbered(60, (nth) => freezing(['spec'], ['spec.free', `spec.f${nth}`])),
  ManyValues: numbered(300, (nth) => ({ setOnce: { fields: ['spec.text'], exemptUsers: [`u${nth}`] } })),
  OneList: [freezing(['spec.l[*].v'])],
  ManyLists: [freezing(numbered(8, (nth) => `spec.l[*].v${nth}`))],
  Nested: [freezing(['spec.l[*].l[*].v'])],
  FreeInList: [freezing(['spec'], ['spec.l[*].free'])],
  OwnNamespace: numbered(500, (nth) => ({ ...freezing([`spec.f${nth}`]), namespaces: [`team-${nth}`] })),
};
const kinds = Object.fromEntries(Object.keys(RULES).map((name) => [name, customKind('example.com', name)]));
const rulesOf = (name) => RULES[name].map((rule) => ({ ...rule, match: [kinds[name].match] }));

/** How many elements a policy or its backstop walks, which is the base of all its limits. */
function walkedBy(name, part = 'policies') {
  const plan = planAdmission(rules(...rulesOf(name)), VALIDATION);
  expect(plan.placements.filter(({ runsIn }) => runsIn === 'webhook')).toEqual([]);
  return Math.min(
    ...JSON.stringify(part === 'policies' ? plan.policies : plan.calls[0].condition)
      .match(/\d+(?=\*500\b)/g)
      .map(Number),
  );
}

const wide = (keys, value, prefix = 'k') =>
  Object.fromEntries(numbered(keys, (nth) => [`${prefix}${nth}`, value]));
const LARGE = '1000000000000000';

describeWithCluster("validating policies at CEL's limits, with the webhook dead", (plane) => {
  let objects = 0;
  /** In the new spec, "DOUBLE" is a number that CEL may round, where the old has it as an integer. */
  async function outcomes(name, spec, updates, namespace) {
    const kind = kinds[name];
    const spelled = (object, number) => JSON.stringify(object).replaceAll('"DOUBLE"', number);
    const old = await plane.create(
      kind.path('', namespace),
      spelled(kind.object(`o${objects++}`, spec), LARGE),
    );
    const path = `${kind.path(old.metadata.name, namespace)}?dryRun=All`;
    const metadata = { ...old.metadata, managedFields: undefined };
    const results = [];
    for (const next of updates)
      results.push(
        outcomeOf(await plane.send('PUT', path, spelled({ ...old, metadata, spec: next }, `${LARGE}.0`))),
      );
    return results;
  }
  const briefly = async (...args) => (await outcomes(...args)).map(({ outcome }) => outcome);

  beforeAll(async () => {
    await plane.define(...Object.values(kinds));
    await enforceWithDeadWebhook(plane, rules(...Object.keys(RULES).flatMap(rulesOf)));
  });

  test.each(['OneMap', 'ManyMaps'])(
    '%s: a map is compared up to its limit, and refused past it',
    async (name) => {
      const limit = walkedBy(name) * 5;
      const spec = { ...wide(limit - 1, 1), free: 1 };
      const updates = [{ ...spec, free: 2 }, wide(limit, 2), wide(limit, 1, 'other'), { ...spec, more: 1 }];
      const [free, altered, replaced, wider] = await outcomes(name, spec, updates);
      expect([free.outcome, altered.status, replaced.status]).toEqual(['allowed', 422, 422]);
      expect(wider).toMatchObject({
        status: 403,
        message: `spec: over ${limit} keys, which is more than the policy can compare`,
      });
    },
  );

  test('one rule compares over 4,500 keys, and a wider map that stays as it is does not count', async () => {
    expect(walkedBy('OneMap') * 5).toBeGreaterThan(4500);
    expect(await briefly('OneMap', wide(20_000, 1), [wide(20_000, 1)])).toEqual(['allowed']);
  });

  test('numbers are read up to their limit in each of many values, and a long text costs nothing', async () => {
    const limit = walkedBy('ManyValues') * 20;
    const doubles = (length) => ({
      text: numbered(Math.floor((length - 4) / `${LARGE}.000000, `.length), () => 'DOUBLE'),
    });
    expect(await briefly('ManyValues', doubles(limit), [doubles(limit)])).toEqual(['allowed']);
    for (const length of [limit * 2, limit * 25, limit * 26])
      expect(await outcomes('ManyValues', doubles(length), [doubles(length)])).toMatchObject([
        { status: 403, message: expect.stringContaining(`over ${limit} characters`) },
      ]);
    const text = 'x'.repeat(200_000);
    expect(await briefly('ManyValues', { text }, [{ text }, { text: `${text}y` }])).toEqual([
      'allowed',
      'denied',
    ]);
  });

  const element = (name) => ({ name, v: 1, ...wide(8, 1, 'v') });
  const listOutcomes = (name, l, ...updates) =>
    briefly(
      name,
      { l },
      updates.map((list) => ({ l: list })),
    );
  // Only the backstop sees an update that is allowed, and it walks a little less than the policy.
  const LISTS = ['OneList', 'ManyLists'].flatMap((name) => [
    [name, 'policies', 'denied', { v: 2, v7: 2 }],
    [name, 'calls', 'allowed', { free: 1 }],
  ]);

  test.each(LISTS)(
    '%s: %s walk a list up to their limit, where it is %s',
    async (name, part, outcome, change) => {
      const limit = walkedBy(name, part);
      const endChanged = (list) => list.with(-1, { ...list.at(-1), ...change });
      const l = numbered(limit, (nth) => ({ ...element(`e${nth}`), pad: 'x'.repeat(300) }));
      expect(await listOutcomes(name, l, endChanged(l), [...l, {}], l.toReversed())).toEqual([
        outcome,
        'called',
        'called',
      ]);

      // Matching old elements to new ones costs most when all have the same name, and some move or are added.
      const same = (length) => numbered(length, () => element('x'));
      const moved = same(Math.floor(Math.sqrt(limit * 20)) - 1);
      expect(
        await listOutcomes(name, [...moved, element('y')], endChanged([element('y'), ...moved])),
      ).toEqual([outcome]);
      expect(await listOutcomes(name, same(limit - 20), endChanged(same(limit)))).toEqual([outcome]);
    },
  );

  test('no shape of nested lists passes the limit', async () => {
    const limit = walkedBy('Nested');
    const mostReordered = Math.floor(Math.sqrt(limit * 20));
    for (const outer of [1, 4, 11, mostReordered, limit]) {
      const lists = (last) =>
        numbered(outer, (nth) => ({
          name: `o${nth}`,
          l: numbered(Math.floor(limit / outer), () => ({ name: 'x', v: last })),
        }));
      expect(await briefly('Nested', { l: lists(1) }, [{ l: lists(2).toReversed() }])).toEqual([
        outer < limit ? 'denied' : 'called',
      ]);
    }
  });

  test('no shape of maps in a list passes the limit', async () => {
    const limit = walkedBy('FreeInList');
    for (const length of [1, 10, limit]) {
      const specOf = (value) => ({
        ...wide(limit * 5 - 1, 1),
        l: numbered(length, () => wide(Math.floor(limit / length) * 5, value)),
      });
      expect(await briefly('FreeInList', specOf(1), [specOf(2)])).toEqual(['denied']);
    }
  });

  test('500 rules with namespaces of their own apply each in its own', async () => {
    expect(walkedBy('OwnNamespace')).toBe(1000);
    await plane.createNamespace('team-499');
    expect(await briefly('OwnNamespace', {}, [{ f1: 1 }, { f499: 1 }], 'team-499')).toEqual([
      'allowed',
      'denied',
    ]);
  });
});
