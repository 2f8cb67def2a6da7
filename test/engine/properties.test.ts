import fc from 'fast-check';
import { expect, test } from 'vitest';
import { admit, rules } from '../support/admit.js';
import { ownedBy, widgetClasses, widgets } from '../support/kinds.js';

const seeded = { seed: 1123, numRuns: 500 };

// These patterns are independent of the ones in src.
const isDnsLabel = (text) => /^[a-z0-9-]+$/.test(text) && !text.startsWith('-') && !text.endsWith('-');
const isLabelValue = (text) =>
  text.length <= 63 && /^[\w.-]+$/.test(text) && /^[^\W_]/.test(text) && /[^\W_]$/.test(text);

const text = fc.oneof(
  fc.string({ unit: 'binary', maxLength: 20 }),
  fc.string({ unit: fc.constantFrom(...'aZ9.-_ éİ'), maxLength: 300, size: 'max' }),
  fc.string({ unit: fc.constantFrom(...'a.-'), maxLength: 6 }),
);
const key = fc.constantFrom('a', 'b', 'list', 'name', '__proto__', 'constructor', 'toString', 'a/b~c', '');
const mapOf = (values) => fc.array(fc.tuple(key, values), { maxLength: 4 }).map(Object.fromEntries);
const { json } = fc.letrec((tie) => ({
  json: fc.oneof(
    { maxDepth: 3 },
    fc.oneof(text, fc.integer(), fc.boolean(), fc.constant(null)),
    mapOf(tie('json')),
    mapOf(tie('json')),
    fc.array(tie('json'), { maxLength: 3 }),
  ),
}));

test('every name produced is valid, and stays as it is', async () => {
  const settings = fc.record({
    format: fc.constantFrom('label', 'subdomain'),
    algorithm: fc.constantFrom('readable', 'compass'),
    when: fc.constantFrom('invalid', 'always'),
    maxLength: fc.integer({ min: 10, max: 63 }),
  });
  await fc.assert(
    fc.asyncProperty(settings, text, text, text, async (naming, name, generateName, id) => {
      const ruleSet = rules({ normalizeName: { ...naming, suffixFrom: 'spec.id' } });
      const { object } = await admit(ruleSet, widgets.object(name, { id }, { generateName }));
      for (const made of [
        name && object.metadata.name,
        generateName && `${object.metadata.generateName.slice(0, 58)}abcde`,
      ].filter(Boolean)) {
        expect(made.length).toBeLessThanOrEqual(naming.maxLength);
        expect((naming.format === 'label' ? [made] : made.split('.')).every(isDnsLabel)).toBe(true);
      }
      expect((await admit(ruleSet, object)).patch).toBeUndefined();
    }),
    seeded,
  );
});

const everyType = rules(
  {
    fillFromOwner: {
      field: 'spec.__proto__["a/b~c"]',
      owner: { group: 'cluster.x-k8s.io', kind: 'Cluster' },
      dropOwner: true,
    },
  },
  { normalizeName: {} },
  {
    selectClass: {
      selectorField: 'spec.b.name',
      refField: 'spec.b.constructor',
      defaultSelector: { a: 'b' },
      classes: [widgetClasses.match],
    },
  },
  {
    copyToLabels: {
      fields: [
        { field: 'spec.a', label: 'constructor' },
        { field: 'spec.__proto__["a/b~c"]', label: 'own.io/owner' },
        { field: 'spec.list[*].name', label: 'list.io/' },
        { field: 'spec.toString', label: 'own.io/text' },
      ],
    },
  },
);
const OWNED = [
  ['spec', '__proto__', 'a/b~c'],
  ['spec', 'b', 'name'],
  ['spec', 'b', 'constructor'],
  ['metadata', 'name'],
  ['metadata', 'ownerReferences'],
  ['metadata', 'annotations', 'kube-usher.dev/original-name'],
  ...['constructor', 'own.io/owner', 'own.io/text'].map((label) => ['metadata', 'labels', label]),
];

/** Lists every leaf that no rule writes, with its path. Skips a null or empty parent of a path that a rule writes. */
function unownedLeaves(value, path = []) {
  if (
    OWNED.some((owned) => owned.every((step, index) => path[index] === step)) ||
    path[2]?.startsWith('list.io/')
  )
    return [];
  const isParent = OWNED.some((owned) => path.every((step, index) => owned[index] === step));
  if (!isParent || typeof value !== 'object' || Array.isArray(value)) return [JSON.stringify([path, value])];
  return Object.entries(value ?? {}).flatMap(([step, child]) => unownedLeaves(child, [...path, step]));
}

test('patches apply, make valid labels, touch only what a rule owns, and settle in one pass', async () => {
  const metadata = fc.record(
    {
      labels: fc.option(mapOf(fc.constantFrom('x', 'y'))),
      annotations: fc.option(mapOf(text)),
      ownerReferences: fc.array(fc.constantFrom('a', 'b').map(ownedBy), { maxLength: 2 }),
    },
    { requiredKeys: [] },
  );
  const object = fc
    .tuple(text, fc.oneof(mapOf(json), mapOf(json), json), metadata)
    .map((parts) => JSON.parse(JSON.stringify(widgets.object(...parts))));
  const objects = [widgetClasses.object('class', {}, { labels: { a: 'b' } })];
  let patches = 0;
  await fc.assert(
    fc.asyncProperty(object, fc.option(object, { nil: undefined, freq: 2 }), async (submitted, old) => {
      const first = await admit(everyType, submitted, { old, objects });
      expect(first.allowed).toBe(true);
      patches += Number('patch' in first);
      for (const [label, value] of Object.entries(first.object.metadata.labels ?? {})) {
        expect(isLabelValue(value) && (!label.startsWith('list.io/') || isLabelValue(label.slice(8)))).toBe(
          true,
        );
      }
      expect(unownedLeaves(first.object).sort()).toEqual(unownedLeaves(submitted).sort());
      expect((await admit(everyType, first.object, { old, objects })).patch).toBeUndefined();
    }),
    seeded,
  );
  expect(patches).toBeGreaterThan(200);
  expect(Object.keys(Object.prototype)).toEqual([]);
});

test('__proto__ is read and written as an ordinary key, and inherited keys are not seen', async () => {
  const { object } = await admit(everyType, widgets.object('w', {}, { ownerReferences: [ownedBy('prod')] }));
  expect(Object.getOwnPropertyDescriptor(object.spec, '__proto__').value).toEqual({ 'a/b~c': 'prod' });
  expect(Object.entries(object.metadata.labels)).toEqual([['own.io/owner', 'prod']]);
});

test('a selector picks the heaviest of the classes that it matches', async () => {
  const [labelKey, labelValue] = [fc.constantFrom('a', 'b', 'constructor'), fc.constantFrom('', 'x', 'y')];
  const labels = fc.dictionary(labelKey, labelValue, { maxKeys: 2, noNullPrototype: true });
  const holds = {
    In: (value, values) => values.includes(value),
    NotIn: (value, values) => !values.includes(value),
    Exists: (value) => value !== undefined,
    DoesNotExist: (value) => value === undefined,
  };
  const values = fc.array(labelValue, { minLength: 1, maxLength: 2 });
  const expression = fc.oneof(
    fc.record({ key: labelKey, operator: fc.constantFrom('In', 'NotIn'), values }),
    fc.record({ key: labelKey, operator: fc.constantFrom('Exists', 'DoesNotExist') }),
  );
  const selector = fc.record({
    matchLabels: labels,
    matchExpressions: fc.array(expression, { minLength: 1, maxLength: 2 }),
  });
  const selecting = rules({ selectClass: { classes: [widgetClasses.match] } });
  let picks = 0;
  await fc.assert(
    fc.asyncProperty(fc.array(labels, { minLength: 8 }), selector, async (labelSets, classSelector) => {
      const classes = labelSets.map((labels, weight) =>
        widgetClasses.object(
          `c${weight}`,
          {},
          { labels, annotations: { 'kube-usher.dev/class-weight': `${weight}` } },
        ),
      );
      const expected = classes.findLast(({ metadata }) => {
        const has = new Map(Object.entries(metadata.labels));
        return (
          Object.entries(classSelector.matchLabels).every(([key, value]) => has.get(key) === value) &&
          classSelector.matchExpressions.every(({ key, operator, values }) =>
            holds[operator](has.get(key), values),
          )
        );
      });
      const { object } = await admit(selecting, widgets.object('w', { classSelector }), { objects: classes });
      expect(object.spec.classRef?.name).toBe(expected?.metadata.name);
      picks += Number(expected !== undefined);
    }),
    seeded,
  );
  expect(picks).toBeGreaterThan(100);
});
