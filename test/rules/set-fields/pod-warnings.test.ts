import { expect, test } from 'vitest';
import { rules } from '../../support/admit.js';
import { capping, CASES, forced, freezing, LIMIT, onPods } from './pod-warnings-fixtures.js';

test.each(Object.entries(CASES))(
  'loading warns of %s, and not of the way out',
  (_name, { entry, warning, instead }) => {
    expect(rules(onPods(entry)).warnings).toEqual([expect.stringMatching(warning)]);
    expect(rules(onPods(entry)).warnings[0]).toMatch(
      /^rules.yaml:\d+: rules\[0\].setFields.fields\[0\].field: /,
    );
    expect(rules(instead).warnings).toEqual([]);
    expect(rules({ setFields: { fields: [entry] } }).warnings).toEqual([]);
  },
);

test.each([
  ['an overwritten limit', true, [capping]],
  ["a sidecar's whole resources", true, [onPods(forced('spec.initContainers[name=a].resources', {}))]],
  ['a request', true, [onPods(forced('spec.containers[*].resources.requests.memory', '1Gi'))]],
  ['a setOnce that only warns', true, [capping, { ...freezing, mode: 'warn' }]],
  [
    'a setOnce elsewhere',
    true,
    [
      { ...capping, namespaces: ['a'] },
      { ...freezing, namespaces: ['b'] },
    ],
  ],
  [
    'a setOnce that frees the field',
    true,
    [capping, { ...freezing, setOnce: { fields: ['spec'], except: [LIMIT] } }],
  ],
  ['a setOnce on the field', false, [capping, freezing]],
  [
    'a setOnce around the field',
    false,
    [{ ...freezing, setOnce: { fields: ['spec.containers[*].resources'] } }, capping],
  ],
  ['a default', false, [onPods({ field: LIMIT, value: '1' })]],
  [
    'what cannot be resized',
    false,
    [onPods(forced('spec.containers[*].resources.limits.ephemeral-storage', '1Gi'))],
  ],
])('with %s, a warning of /resize is %s', (_name, warns, entries) => {
  expect(rules(...entries).warnings).toEqual(
    warns ? [expect.stringMatching(/\/resize .*add a setOnce rule for spec\./)] : [],
  );
});
