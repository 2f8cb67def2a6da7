import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parsePath } from '../../../src/base/paths.js';
import { LookupError, review, staticLookups } from '../../../src/index.js';
import { pickFields } from '../../../src/rules/framework/pick-fields.js';
import { toCachedObject } from '../../../src/rules/framework/lookups.js';
import { classWatch } from '../../../src/rules/select-class/watches.js';
import { comparedPath, fieldTest, fieldTestHolds } from '../../../src/rules/framework/when.js';
import { CachedItems } from '../../../src/webhook/lookups/cached-items.js';
import { admit, patched, rules } from '../../support/admit.js';
import { builtIn, reviewOf, widgetClasses, widgets } from '../../support/kinds.js';

const selecting = (settings, common) =>
  rules({ ...common, selectClass: { classes: [widgetClasses.match], ...settings } });
const aClass = (name, annotations, spec = {}) =>
  widgetClasses.object(name, spec, { labels: { a: 'b' }, annotations });
const limited = (selector) => aClass('gold', { 'kube-usher.dev/allowed-namespaces': selector });
const namespace = (labels) => ({
  apiVersion: 'v1',
  kind: 'Namespace',
  metadata: { name: 'default', labels },
});
const claim = widgets.object('claim', { classSelector: { a: 'b' } });
const direct = widgets.object('claim', { classRef: { name: 'gold' } });
const ask = (ruleSet, object, options) => review(ruleSet, JSON.stringify(reviewOf(object)), options);

test.each([
  ['tier=gold', 'gold'],
  ['tier == gold, !trial', 'gold'],
  ['tier in (silver, gold),tier', 'gold'],
  ['kubernetes.io/metadata.name=default', 'gold'],
  ['tier!=gold', 'plain'],
  ['tier notin (gold)', 'plain'],
  ['tier=gold,', 'plain'],
  ['tier in (gold', 'plain'],
  ['tier: gold', 'plain'],
  ['', 'plain'],
  [`tier=gold${',tier'.repeat(1000)}`, 'plain'],
])('allowed-namespaces %#', async (selector, name) => {
  const objects = [limited(selector), aClass('plain'), namespace({ tier: 'gold' })];
  expect((await admit(selecting(), claim, { objects })).object.spec.classRef.name).toBe(name);
});

test('a limited class serves no cluster-scoped claim, and a namespaced one no other namespace', async () => {
  const objects = [limited('!trial')];
  expect((await admit(selecting(), claim, { objects, request: { namespace: '' } })).object).toEqual(claim);
  const theirs = widgetClasses.object('gold', {}, { namespace: 'other' });
  const reaching = widgets.object('claim', { classRef: { name: 'gold', namespace: 'other' } });
  const answer = await admit(selecting({ restrict: true }), reaching, { objects: [theirs, aClass('gold')] });
  expect(answer.allowed).toBe(false);
});

test('offline, what depends on a Namespace or on classes that are not given is skipped with a warning', async () => {
  const gold = [limited('tier=gold'), aClass('plain')];
  for (const [object, objects] of [
    [claim, gold],
    [direct, gold],
    [direct, []],
    [direct, undefined],
  ]) {
    const answer = await admit(selecting({ restrict: true }), object, { objects });
    expect(answer).toMatchObject({ allowed: true, object });
    expect(answer.patch).toBeUndefined();
    expect(answer.warnings[0]).toContain('skipped, since');
  }
});

test('a server that cannot tell lets nothing through', async () => {
  const ruleSet = selecting({ restrict: true });
  for (const lookups of [undefined, staticLookups(ruleSet, [limited('tier=gold')])])
    await expect(ask(ruleSet, direct, { lookups, deadline: Infinity })).rejects.toThrow(LookupError);
});

test('lookups with only cached and fresh serve restrict', async () => {
  const ruleSet = selecting({ restrict: true });
  const isAllowed = async (...objects) => {
    const { cached, fresh } = staticLookups(ruleSet, objects);
    return (await ask(ruleSet, direct, { lookups: { cached, fresh } })).response.allowed;
  };
  expect(await isAllowed(limited('tier=gold'), namespace({ tier: 'gold' }))).toBe(true);
  expect(await isAllowed(limited('tier=gold'), namespace({}))).toBe(false);
  expect(await isAllowed()).toBe(false);
});

test('a default selector is written to an annotation as text', async () => {
  const defaultSelector = {
    matchLabels: { a: 'b' },
    matchExpressions: [{ key: 'c', operator: 'NotIn', values: ['d', 'e'] }],
  };
  const ruleSet = selecting({
    selectorField: 'metadata.annotations.pick',
    refField: 'spec.class',
    refFormat: 'name',
    defaultSelector,
    restrict: true,
  });
  const { object } = await admit(ruleSet, widgets.object('claim', {}), { objects: [aClass('plain')] });
  expect(object).toEqual(
    widgets.object('claim', { class: 'plain' }, { annotations: { pick: 'a=b,c notin (d,e)' } }),
  );
});

test('with no selector field, restrict denies a default that matches nothing', async () => {
  const ruleSet = selecting({ selectorField: null, defaultSelector: { a: 'c' }, restrict: true });
  const objects = [aClass('plain'), namespace()];
  const { status } = await admit(ruleSet, widgets.object('claim', {}), { objects });
  expect(status.message).toContain('the default selector matches no class');
});

test('[*] works in skipIfSet and where', async () => {
  const where = [{ field: 'spec.zones[*].name', operator: 'In', values: ['eu'] }];
  const ruleSet = selecting({
    skipIfSet: ['spec.disks[*].id'],
    classes: [{ ...widgetClasses.match, where }],
  });
  const objects = [
    aClass('a', {}, { zones: [{ name: 'us' }] }),
    aClass('b', {}, { zones: [{}, { name: 'eu' }] }),
  ];
  const refFor = async (disks) =>
    (await admit(ruleSet, widgets.object('claim', { ...claim.spec, disks }), { objects })).object.spec
      .classRef;
  expect(await refFor([{ id: '' }])).toMatchObject({ name: 'b' });
  expect(await refFor([{}, { id: 'x' }])).toBeUndefined();
});

test.each([
  [{ restrict: true }, /restrict: cannot be combined/, { objectSelector: { matchLabels: { a: 'b' } } }],
  [{ restrict: true, classes: [] }, /restrict: needs classes/],
  [{ selectorField: null, classes: [] }, /selectorField: with no selector/],
  [{ selectorField: false, classes: [] }, /selectorField: with no selector/],
  [{ selectorField: true }, /selectorField: must be a path, or false/],
  [{ selectorField: 1 }, /selectorField: must be a string or true or false or null,/],
  [{ refFormat: 'names' }, /refFormat: "names" is not allowed/],
  [{ classKinds: {} }, /classKinds: must not be empty/],
  [{ classKinds: { matchLabels: { a: 'b c' } } }, /classKinds: "b c" is not a label value/],
  [
    { classes: [{ ...widgetClasses.match, where: [{ field: 'a..b', operator: 'Exists' }] }] },
    /where\[0\]\.field: /,
  ],
  [
    { classes: [{ ...widgetClasses.match, where: [{ field: 'a', operator: 'In' }] }] },
    /where\[0\]\.values: In needs/,
  ],
])('%j is refused with its file, line and key', (settings, message, common = {}) => {
  expect(() => selecting(settings, common)).toThrow(message);
  expect(() => selecting(settings, common)).toThrow(/rules\.yaml:\d+/);
});

test('a map for a name, and a priority class for a Pod, draw warnings', () => {
  expect(selecting({ refField: 'spec.storageClassName' }).warnings).toEqual([
    expect.stringContaining('refFormat: name'),
  ]);
  const onPods = selecting(
    { refField: 'spec.priorityClassName', refFormat: 'name' },
    { match: [builtIn.pods] },
  );
  expect(onPods.warnings).toEqual([expect.stringContaining('template')]);
});

test('what is kept of a class meets the same requirements as the whole, and holds nothing else', () => {
  const { json } = fc.letrec((tie) => ({
    json: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom(null, 'x', 'y', 1),
      fc.array(tie('json'), { maxLength: 3 }),
      fc.record({ a: tie('json'), b: tie('json') }),
    ),
  }));
  const path = fc
    .array(fc.constantFrom('.a', '.b', '[*]', '[1]', '[b=x]'), { maxLength: 3 })
    .map((steps) => parsePath(`a${steps.join('')}`));
  fc.assert(
    fc.property(json, fc.array(path, { minLength: 1, maxLength: 3 }), (a, paths) => {
      for (const operator of ['In', 'Exists', 'Contains']) {
        const tests = paths.map((field) => fieldTest(field, operator, ['x']));
        const kept = pickFields({ a, unread: 'bulk' }, tests.map(comparedPath));
        expect(kept).not.toHaveProperty('unread');
        for (const each of tests) expect(fieldTestHolds(each, kept)).toBe(fieldTestHolds(each, { a }));
      }
    }),
    { seed: 11, numRuns: 2000 },
  );
});

test('a ranking that follows changes picks as one that is made afresh', async () => {
  const ruleSet = selecting();
  const items = new CachedItems(new Map());
  const change = fc.record({
    name: fc.constantFrom(...'abcdefgh'),
    weight: fc.constantFrom('0', '1', '2'),
    a: fc.constantFrom('b', 'c'),
    isDefault: fc.boolean(),
    state: fc.constantFrom('live', 'live', 'live', 'terminating', 'gone'),
  });
  const pickIn = async (list, object) => {
    const cached = ({ kind }) => (kind === 'Namespace' ? [] : list);
    const { response } = await ask(ruleSet, object, {
      lookups: { cached, fresh: async (kind) => cached(kind) },
    });
    return [patched(object, response), response.warnings];
  };
  for (const changes of fc.sample(fc.array(change, { maxLength: 4 }), { seed: 12, numRuns: 300 })) {
    for (const { name, weight, a, isDefault, state } of changes) {
      const object = widgetClasses.object(
        name,
        {},
        {
          labels: { a },
          annotations: {
            'kube-usher.dev/class-weight': weight,
            'resourceclass.crossplane.io/is-default-class': String(isDefault),
          },
          deletionTimestamp: state === 'terminating' ? '2026-01-01T00:00:00Z' : undefined,
        },
      );
      items.put(
        name,
        state === 'gone'
          ? undefined
          : toCachedObject(object, object.apiVersion, classWatch(widgetClasses.match)),
      );
    }
    const byExpression = { matchExpressions: [{ key: 'a', operator: 'Exists' }] };
    for (const object of [
      claim,
      widgets.object('bare', {}),
      widgets.object('any', { classSelector: byExpression }),
    ])
      expect(await pickIn(items.list(), object)).toEqual(await pickIn([...items.list()], object));
  }
});
