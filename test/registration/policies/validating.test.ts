import { describe, expect, test } from 'vitest';
import { planAdmission } from '../../../src/registration/registration.js';
import { rules } from '../../support/admit.js';
import { VALIDATION } from '../../support/validating-policies.js';
import { freezing } from './validating-fixtures.js';

describe('where a rule runs', () => {
  const planOf = (...list) => planAdmission(rules(...list), VALIDATION);

  test.each([
    [
      'policy',
      'it only compares fields',
      freezing(['spec', 'data.l[0]'], { except: ['spec.a.b', 'spec.c'] }),
    ],
    ['webhook', 'a path through a list', freezing(['spec.l[*].v'])],
    ['webhook', 'a path through a list', freezing(['spec'], { except: ['spec.l[0]'] })],
    ['webhook', 'warn mode', freezing(['spec.a'], {}, { mode: 'warn' })],
  ])('%s: %s', (runsIn, reason, rule) => {
    const { placements, policies, calls } = planOf(rule);
    expect(placements).toMatchObject([{ runsIn, reason: expect.stringContaining(reason) }]);
    expect([policies.length, calls.length]).toEqual([
      runsIn === 'webhook' ? 0 : 2,
      runsIn === 'policy' ? 0 : 1,
    ]);
  });

  test('the webhook is registered for the rules that a policy has no room for', () => {
    const wordy = Array.from({ length: 100 }, (_, nth) =>
      freezing([`spec.f${nth}`], { message: `${nth}`.padEnd(4000, '.') }),
    );
    const { placements, calls } = planOf(...wordy);
    const left = placements.filter(({ runsIn }) => runsIn === 'webhook').map(({ rule }) => rule);
    expect(left.length).toBeGreaterThan(0);
    expect(left.length).toBeLessThan(55);
    expect(calls.flatMap(({ entry }) => entry.rules.map(({ name }) => name))).toEqual(left);
  });
});
