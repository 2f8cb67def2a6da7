import { expect, test } from 'vitest';
import { LookupError, review, VersionError } from '../../src/index.js';
import { admit, rules, sha } from '../support/admit.js';
import { ownedBy, reviewOf, widgetClasses, widgets } from '../support/kinds.js';

const fill = {
  fillFromOwner: { field: 'spec.cluster', owner: { group: 'cluster.x-k8s.io', kind: 'Cluster' } },
};
const copy = { copyToLabels: { fields: [{ field: 'spec.cluster', label: 'cluster' }] } };
const owned = widgets.object('A', {}, { ownerReferences: [ownedBy('prod')] });

test('rules run by type, each on the result of the last, whatever their order in the file', async () => {
  const { object } = await admit(rules(copy, { normalizeName: { suffixFrom: 'spec.cluster' } }, fill), owned);
  expect(object.metadata).toMatchObject({ name: `a-${sha('prod', 8)}`, labels: { cluster: 'prod' } });
});

test('warn mode changes and denies nothing, and its result is dropped before the next rule', async () => {
  const result = await admit(
    rules({ ...fill, mode: 'warn' }, copy, { normalizeName: { action: 'deny' }, mode: 'warn' }),
    owned,
  );
  expect(result).toMatchObject({
    allowed: true,
    warnings: [
      'rule-0: would set spec.cluster to "prod"',
      expect.stringContaining('rule-2: would deny: the name "A"'),
    ],
  });
  expect(result.patch).toBeUndefined();
  expect(Object.values(result.auditAnnotations)).toEqual(['would-patch spec.cluster', 'would-deny']);
});

test('a failed lookup is a fault in enforce mode, and a warning in warn mode', async () => {
  const lookups = {
    cached: () => {
      throw new LookupError('not synced');
    },
  };
  const body = JSON.stringify(reviewOf(widgets.object('w', {})));
  await expect(review(rules({ selectClass: {} }), body, { lookups })).rejects.toThrow('not synced');
  expect((await review(rules({ selectClass: {}, mode: 'warn' }), body, { lookups })).response).toMatchObject({
    allowed: true,
    warnings: ['rule-0: was not tried: not synced'],
  });
});

test('an audit annotation names paths, and its key changes with its value', async () => {
  const ruleSet = rules({ copyToLabels: { fields: ['spec.a', 'spec.b'] } });
  const [first, second] = await Promise.all(
    [{ a: 'secret' }, { b: 'secret' }].map(async (spec) =>
      Object.entries((await admit(ruleSet, widgets.object('w', spec))).auditAnnotations),
    ),
  );
  expect(first).toEqual([
    [expect.stringMatching(/^rule-0\.[0-9a-f]{6}$/), 'patched metadata.labels["spec.a"]'],
  ]);
  expect(second[0][0]).not.toBe(first[0][0]);
});

test.each([
  [{ namespaces: ['a'] }, { namespace: 'a' }, true],
  [{ namespaces: ['a'] }, { namespace: 'b' }, false],
  [{ namespaces: ['a'] }, { namespace: undefined }, false],
  [{ excludeNamespaces: ['a'] }, { namespace: 'a' }, false],
  [{ excludeNamespaces: ['a'] }, { namespace: undefined }, true],
  [{}, { namespace: 'kube-system' }, false],
  [{}, { subResource: 'status' }, false],
  [{}, { operation: 'DELETE', object: null }, false],
  [{}, { kind: { group: 'other.example.com', version: 'v1', kind: 'Widget' } }, false],
  [{ match: [{ ...widgets.match, version: 'v1' }] }, {}, true],
  [{ match: [{ ...widgets.match, version: 'v2' }], mode: 'warn' }, {}, false],
])('a rule with %j and a request with %j: acts is %j', async (scope, request, acts) => {
  const result = await admit(rules({ ...fill, ...scope }), owned, { request });
  expect([result.allowed, 'patch' in result]).toEqual([true, acts]);
});

test('a request in another version than the pinned one is a fault, where the rule applies', async () => {
  const pinned = { ...fill, match: [{ ...widgets.match, version: 'v2' }] };
  await expect(admit(rules(pinned), owned)).rejects.toThrow(VersionError);
  expect((await admit(rules({ ...pinned, namespaces: ['other'] }), owned)).allowed).toBe(true);
});

test('warn mode gives names whole, however long', async () => {
  const name = `${'long-'.repeat(40)}name`;
  const { warnings } = await admit(
    rules(
      { selectClass: { classes: [widgetClasses.match] }, mode: 'warn' },
      { normalizeName: {}, mode: 'warn' },
    ),
    widgets.object(name.toUpperCase(), { classSelector: { a: 'b' } }),
    { objects: [widgetClasses.object(name, {}, { labels: { a: 'b' } })] },
  );
  expect(warnings).toContain(`rule-0: would set spec.classRef to WidgetClass "${name}"`);
  expect(warnings).toContain(`rule-1: would set metadata.name to "${name}-${sha(name.toUpperCase(), 8)}"`);
});
