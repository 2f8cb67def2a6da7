import fc from 'fast-check';
import { applyEdits } from '../../src/base/patch.js';

// Uses few keys and values, so that random setFields entries, objects and updates often overlap.

const scalar = fc.constantFrom('x', 'y', '', 1, 2, false);
const element = fc.record(
  { name: fc.constantFrom('p', 'q', 1), v: scalar, w: fc.constantFrom(null, 'x', { z: 1 }) },
  { requiredKeys: [], noNullPrototype: true },
);
const list = fc.array(fc.oneof({ weight: 8, arbitrary: element }, scalar), { maxLength: 3 });
const anything = fc.oneof(scalar, fc.constant(null), element, list);

const FIELDS = [
  'spec.a',
  'spec.b',
  'spec.map',
  'spec.map.v',
  'spec.list',
  'spec.list[0].v',
  'spec.list[*].v',
  'spec.list[*].w',
  'spec.list[*].w.z',
  'spec.list[*].name',
  'spec.list[name=p].v',
  'spec.list[name=1].w',
  'spec.list[v=x].w',
  'spec.list[*].list',
  'metadata.labels.tier',
  'metadata.annotations.note',
];
const field = fc.constantFrom(...FIELDS);

/** An entry of `when`, or of `require`. */
export const fieldTest = fc.oneof(
  fc.record({ field, operator: fc.constantFrom('Exists', 'DoesNotExist') }),
  fc.record({
    field,
    operator: fc.constantFrom('In', 'NotIn', 'In', 'NotIn', 'Contains'),
    values: fc.array(scalar, { minLength: 1, maxLength: 2 }),
  }),
  fc.record({
    field,
    operator: fc.constantFrom('Matches', 'NotMatches'),
    values: fc.constantFrom(['?*'], ['x*']),
  }),
  fc.record({ field, operator: fc.constantFrom('Gt', 'Lt'), values: fc.constantFrom([1], ['1500m']) }),
);
const when = fc.array(fieldTest, { maxLength: 1 });
const common = { overwrite: fc.boolean(), when };

/** An entry of `setFields`, which loading may refuse. */
export const assignment = fc.oneof(
  fc.record({ field, value: fc.oneof({ weight: 3, arbitrary: scalar }, element, list), ...common }),
  fc.record({ field, from: field, value: fc.option(scalar, { nil: undefined }), ...common }),
  ...['append', 'prepend'].map((key) =>
    fc.record({
      field: fc.constantFrom('spec.list', 'spec.list[*].list'),
      [key]: fc.array(element, { minLength: 1, maxLength: 2 }),
      ...common,
    }),
  ),
  fc.record({
    field: fc.oneof(field, fc.constantFrom('spec.list[*]', 'spec.list[name=p]', 'spec.list[v=x]')),
    remove: fc.constant(true),
    when,
  }),
);

export const objectSelector = fc.constantFrom(
  undefined,
  undefined,
  { matchLabels: { tier: 'x' } },
  { matchExpressions: [{ key: 'tier', operator: 'NotIn', values: ['x', ''] }] },
  { matchExpressions: [{ key: 'kept', operator: 'Exists' }] },
);

export const spec = fc.record(
  {
    a: anything,
    b: scalar,
    map: fc.oneof(element, anything),
    list: fc.oneof({ weight: 6, arbitrary: list }, anything),
  },
  { requiredKeys: [], noNullPrototype: true },
);
export const labels = fc.record(
  { tier: fc.constantFrom('x', 'y', ''), kept: fc.constant('yes') },
  { requiredKeys: [], noNullPrototype: true },
);

/** One change to an object. */
export const change = fc.oneof(
  {
    weight: 5,
    arbitrary: fc.record({
      path: fc
        .constantFrom(
          ['a'],
          ['b'],
          ['map'],
          ['map', 'v'],
          ['list'],
          ['list', 0],
          ['list', 0, 'v'],
          ['list', 0, 'name'],
          ['list', 1, 'w'],
          ['other'],
        )
        .map((path) => ['spec', ...path]),
      value: fc.option(anything, { nil: undefined, freq: 3 }),
    }),
  },
  fc.record({ path: fc.constant(['spec', 'list', 0]), value: element, inserts: fc.constant(true) }),
  fc.record({
    path: fc.constantFrom('tier', 'kept').map((key) => ['metadata', 'labels', key]),
    value: fc.constantFrom(undefined, 'x', 'y'),
  }),
);

export const changed = (object, changes) =>
  changes.reduce((current, one) => applyEdits(current, [one]).object ?? current, object);
