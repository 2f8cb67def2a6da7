import fc from 'fast-check';
import { applyEdits } from '../../src/base/patch.js';

// Small objects with odd values where a map or list is expected, and edits to them.

export const SELECTOR = {
  matchLabels: { frozen: 'yes' },
  matchExpressions: [
    { key: 'tier', operator: 'NotIn', values: ['dev', ''] },
    { key: 'off', operator: 'DoesNotExist' },
  ],
};
const scalar = fc.constantFrom(null, '', 'x', 'y', 1, '1', 1.5, false);
const odd = fc.oneof(scalar, fc.constantFrom({}, [], [null], ['x'], [[]], { a: 1 }, { name: 'x' }));
const mostly = (arbitrary) => fc.oneof({ arbitrary, weight: 6 }, odd);
const some = (fields) => fc.record(fields, { requiredKeys: [] }).map((record) => ({ ...record }));
const listOf = (item) => mostly(fc.array(item, { maxLength: 3 }));
const name = mostly(fc.constantFrom('x', 'y', 1));
const element = mostly(some({ name, v: scalar, l: listOf(some({ name, v: scalar })) }));
export const spec = mostly(some({ n: scalar, m: mostly(some({ a: odd, b: odd })), l: listOf(element) }));
export const LABELS = [
  ...Array(4).fill({ frozen: 'yes' }),
  { frozen: 'yes', tier: 'gold', team: 'a' },
  { frozen: 'yes', tier: '' },
  { frozen: 'yes', off: '' },
  { frozen: 'no', team: 'b' },
  undefined,
];
export const labels = fc.constantFrom(...LABELS);
const inSpec = (paths, value) =>
  fc.record({
    path: fc.constantFrom(...paths.map((path) => ['spec', ...path])),
    value: fc.option(value, { nil: undefined }),
  });
export const edit = fc.oneof(
  inSpec([[], ['n'], ['o'], ['m'], ['m', 'a'], ['m', 'b'], ['l']], odd),
  inSpec(
    [
      ['l', 0, 'v'],
      ['l', 1, 'v'],
      ['l', 0, 'name'],
      ['l', 1, 'name'],
      ['l', 0, 'l'],
    ],
    scalar,
  ),
  inSpec(
    [
      ['l', 0],
      ['l', 1],
    ],
    element,
  ).map((one) => ({ ...one, inserts: one.value !== undefined })),
  inSpec([['l']], listOf(element)),
  fc.record({ path: fc.constant(['metadata', 'labels']), value: labels }),
);
export const edited = (object, edits) =>
  edits.reduce((current, one) => applyEdits(current, [one]).object ?? current, object);
