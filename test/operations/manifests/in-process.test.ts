import { expect, test } from 'vitest';
import { defaultTunables } from '../../../src/install/tunables.js';
import { minorVersionOf } from '../../../src/kubernetes/versions.js';
import { renderInstall } from '../../../src/operations/manifests/manifests.js';
import { WEBHOOK_APP } from '../../../src/registration/names.js';
import { rules } from '../../support/admit.js';
import { MIXED_RULES } from '../../support/in-process-install.js';

test.each([
  ...['1.34', 'v1.34.3', '1.34.1-eks-abc', 'v1.34.3+k3s1', 'v1.34.1-gke.100', '1.34+'].map((text) => [
    text,
    34,
  ]),
  ...['', '1', '34', '2.34', '1.34x', '1.034', '1.34.3.1', 'latest'].map((text) => [text, undefined]),
])('the minor version of %j is %j', (text, minor) => {
  expect(minorVersionOf(text)).toBe(minor);
});

test('v1 policies have only fields that k8s.io/api/admissionregistration/v1 has in 1.36', () => {
  const named = [{ name: '', expression: '' }];
  const selector = { matchLabels: '', matchExpressions: [{ key: '', operator: '', values: '' }] };
  const shapes = {
    MutatingAdmissionPolicy: {
      matchConstraints: {
        namespaceSelector: selector,
        objectSelector: selector,
        resourceRules: [{ operations: '', apiGroups: '', apiVersions: '', resources: '', scope: '' }],
        matchPolicy: '',
      },
      variables: named,
      mutations: [{ patchType: '', applyConfiguration: { expression: '' }, jsonPatch: { expression: '' } }],
      failurePolicy: '',
      matchConditions: named,
      reinvocationPolicy: '',
    },
    MutatingAdmissionPolicyBinding: { policyName: '' },
  };
  const unknownKeys = (value, shape): string[] => {
    if (shape === '') return [];
    if (Array.isArray(shape)) return value.flatMap((item) => unknownKeys(item, shape[0]));
    return Object.keys(value).flatMap((key) => (key in shape ? unknownKeys(value[key], shape[key]) : [key]));
  };
  const { objects } = renderInstall(rules(...MIXED_RULES), {
    namespace: 'kube-usher',
    inProcess: { mode: 'all', mutatingVersion: 'v1' },
    tunables: defaultTunables(WEBHOOK_APP, 'image'),
  });
  const mutating = objects.filter(({ kind }) => kind in shapes);
  expect(mutating.map(({ apiVersion, kind, spec }) => [apiVersion, unknownKeys(spec, shapes[kind])])).toEqual(
    Array(2).fill(['admissionregistration.k8s.io/v1', []]),
  );
  // These are required, and have no default.
  expect(mutating[0].spec).toMatchObject({
    reinvocationPolicy: expect.stringMatching(/^(Never|IfNeeded)$/),
    mutations: expect.arrayContaining([
      expect.objectContaining({ patchType: expect.stringMatching(/^(JSONPatch|ApplyConfiguration)$/) }),
    ]),
  });
});
