import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { loadRules } from '../../src/index.js';
import {
  planAdmission,
  registrationObjects,
  registrationWarnings,
} from '../../src/registration/registration.js';
import { toYaml } from '../../src/yaml/output.js';
import { rules } from '../support/admit.js';
import { builtIn } from '../support/kinds.js';
import { numbered } from '../support/sized.js';

const PLATFORM = readFileSync('bench/platform-rules.yaml', 'utf8');
const ALL = { namespace: 'kube-usher', inProcess: { mode: 'all', mutatingVersion: 'v1' } };
const load = (text) => loadRules([{ name: 'rules.yaml', text }]);

describe.each([
  ['the webhook', { namespace: 'kube-usher' }, 50_000],
  ['all', ALL, 130_000],
])("a platform team's registration for %s", (_mode, options, maxBytes) => {
  const textOf = (source) => toYaml(...registrationObjects(load(source), options));
  const text = textOf(PLATFORM);

  test('is small, in short lines, and exact', () => {
    expect(text.length).toBeLessThan(maxBytes);
    expect(Math.max(...text.split('\n').map(({ length }) => length))).toBeLessThanOrEqual(200);
    expect(registrationWarnings(planAdmission(load(PLATFORM), options))).toEqual([]);
  });

  test('names every rule', () => {
    const named = text.match(/(?<=\/\/ ).*/g).flatMap((line) => line.split(/[,:] /));
    expect(load(PLATFORM).rules.filter(({ name }) => !named.includes(name))).toEqual([]);
  });

  test.each([
    ['value: unknown', 'value: nobody', 3],
    [/value: 100m/g, 'value: 250m', 6],
    // Containers then get another value than init containers, which splits their shared loop and indents its body.
    ['value: 100m', 'value: 250m', 30],
  ])('changes in a few lines when %s does', (value, replacement, most) => {
    const lines = new Set(text.split('\n'));
    const changed = textOf(PLATFORM.replace(value, replacement)).split('\n');
    expect(changed.filter((line) => !lines.has(line)).length).toBeLessThanOrEqual(most);
  });
});

describe('resources whose mutating policies are the same', () => {
  const statefulSets = { group: 'apps', kind: 'StatefulSet', resource: 'statefulsets' };
  const owner = (...match) => ({
    match,
    setFields: { fields: [{ field: 'metadata.labels.owner', value: 'x' }] },
  });
  const namesOf = (...list) =>
    planAdmission(rules(...list), ALL).policies.map(({ metadata, spec }) =>
      [metadata.name, spec.policyName]
        .filter(Boolean)
        .join(' binds ')
        .replaceAll(/\.apps|\.kube-usher\.dev/g, ''),
    );

  test('share one, and keep their own bindings when it splits', () => {
    expect(namesOf(owner(builtIn.deployments, statefulSets))).toEqual([
      'deployments.statefulsets',
      'deployments binds deployments.statefulsets',
      'statefulsets binds deployments.statefulsets',
    ]);
    expect(namesOf(owner(builtIn.deployments), owner(statefulSets))).toEqual([
      'deployments',
      'deployments binds deployments',
      'statefulsets',
      'statefulsets binds statefulsets',
    ]);
  });

  test('keep one each if their names together are too long for one', () => {
    const match = numbered(20, (nth) => ({
      group: 'example.com',
      kind: `Kind${nth}`,
      resource: `kind${nth}s`,
    }));
    expect(namesOf(owner(...match))).toHaveLength(40);
  });
});

describe('check says what a mutating policy leaves to the webhook', () => {
  test.each([
    ['webhook', 'a field in nested lists', { field: 'spec.a[*].b[*].c', value: 1 }],
    ['webhook', 'a whole element of a list', { field: 'spec.a[0]', value: 1 }],
    ['both', 'a list or map to copy', { field: 'spec.a', from: 'spec.b' }],
    ['both', 'an element to replace', { field: 'spec.a', append: [{ name: 'x' }], overwrite: true }],
    [
      'both',
      'depends on what an earlier one writes',
      { field: 'spec.a', append: [{ name: 'x' }] },
      { field: 'spec.a[*].b', value: 1 },
    ],
    [
      'webhook',
      'no call condition can check',
      { field: 'spec.a[*].b', fromNamespace: 'metadata.labels.a', overwrite: true },
    ],
    [
      'policy',
      'CEL can do all of it',
      { field: 'spec.a', value: 1 },
      { field: 'spec.b', value: 1, when: [{ field: 'spec.a', operator: 'Exists' }] },
    ],
  ])('%s: %s', (runsIn, reason, ...fields) => {
    expect(planAdmission(rules({ setFields: { fields } }), ALL).placements).toMatchObject([
      { runsIn, reason: expect.stringContaining(reason) },
    ]);
  });
});

test('a rule with no CEL calls the webhook for every write that concerns it', () => {
  const ruleSet = rules({ setFields: { fields: [{ field: 'spec.a', value: 1 }] } });
  delete ruleSet.rules[0].steps;
  const { policies, calls, placements } = planAdmission(ruleSet, ALL);
  expect(policies).toEqual([]);
  expect(calls[0].condition.matchConditions).toEqual([
    { name: 'concerns-a-rule', expression: expect.stringContaining('.?spec.?a') },
  ]);
  expect(placements).toMatchObject([
    { runsIn: 'webhook', reason: 'a policy cannot handle a rule with no CEL' },
  ]);
});
