import { expect, test } from 'vitest';
import { all, any, FALSE, list, named, NULL, TRUE, variable } from '../../src/cel/expression.js';
import { print } from '../../src/cel/print.js';

const [a, b] = ['a', 'b'].map((name) => named(name, 'bool'));
const spec = named('object').get('spec');
const isFilled = (value) => value.size.is('>', 0);
const exists = (items, name, test) => items.each('exists', name, 'dyn', test);

test.each([
  ['true', all()],
  ['false', any()],
  ['false', all(a, FALSE)],
  ['true', any(a, TRUE)],
  ['a && b', all(a, TRUE, all(b, a))],
  ['a', a.not.not],
  ['size(object.spec) <= 0', isFilled(spec).not],
  ['a || b', a.choose(TRUE, b)],
  ['!a && b', a.choose(FALSE, b)],
  ['b', a.choose(b, b)],
  ['false', exists(list([]), 'item', isFilled)],
  ['size(object.spec) > 0', spec.bind('spec', isFilled)],
  ['a', spec.bind('spec', () => a)],
  [
    'object.spec.exists(item, size(item) > 0)',
    any(exists(spec, 'item', isFilled), exists(spec, 'other', isFilled)),
  ],
])('simplifies to %s', (text, expr) => {
  expect(print(expr)).toBe(text);
});

test('a value that a loop uses is evaluated once, outside it', () => {
  expect(print(spec.bind('spec', (value) => exists(named('items'), 'item', () => isFilled(value))))).toBe(
    '[object.spec].exists(spec, items.exists(item, size(spec) > 0))',
  );
});

test('only neighbours share a loop, since a term in between may guard the second', () => {
  const item = variable('item');
  const [first, second] = [a, b].map((test) => spec.loop('exists', [item], test));
  expect(print(any(first, second))).toBe('object.spec.exists(item, a || b)');
  expect(print(any(first, isFilled(spec), second))).toContain('object.spec.exists(item, a) || size');
});

test('a value of unknown type cannot be compared with a scalar', () => {
  for (const scalar of ['', 0, false]) expect(() => spec.is('==', scalar)).toThrow('unknown type');
  expect(print(spec.is('!=', NULL))).toBe('object.spec != null');
});
