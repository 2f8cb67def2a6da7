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
  OwnNamespace: numbered(500, (nth) => ({ ...freezing([`spec.f${nth}`]), namespaces: [`team-${nth}`] })),
};
const kinds = Object.fromEntries(Object.keys(RULES).map((name) => [name, customKind('example.com', name)]));
const rulesOf = (name) => RULES[name].map((rule) => ({ ...rule, match: [kinds[name].match] }));

/** The limit that a policy's refusal names, in keys or in characters. */
function limitOf(name, unit) {
  const plan = planAdmission(rules(...rulesOf(name)), VALIDATION);
  expect(plan.calls).toEqual([]);
  return Number(new RegExp(`over (\\d+) ${unit}`).exec(JSON.stringify(plan.policies))[1]);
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
      const limit = limitOf(name, 'keys');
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

  test('one rule compares 3,000 keys, and a wider map that stays as it is does not count', async () => {
    expect(limitOf('OneMap', 'keys')).toBe(3000);
    expect(await briefly('OneMap', wide(20_000, 1), [wide(20_000, 1)])).toEqual(['allowed']);
  });

  test('numbers are read up to their limit in each of many values, and a long text costs nothing', async () => {
    const limit = limitOf('ManyValues', 'characters');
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

  test('500 rules with namespaces of their own apply each in its own', async () => {
    expect(limitOf('OwnNamespace', 'characters')).toBeGreaterThanOrEqual(400);
    await plane.createNamespace('team-499');
    expect(await briefly('OwnNamespace', {}, [{ f1: 1 }, { f499: 1 }], 'team-499')).toEqual([
      'allowed',
      'denied',
    ]);
  });
});
