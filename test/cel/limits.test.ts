import { expect, test } from 'vitest';
import { costOf } from '../../src/cel/cost.js';
import { all, list, named, of } from '../../src/cel/expression.js';
import { isTooLarge, orTooLarge, withLargestLimit } from '../../src/cel/limits.js';
import { print } from '../../src/cel/print.js';

const object = named('object');
const listAt = (parent, key, limit) => parent.get(key, 'list').limited(limit);
const someItem = (items, test) => items.each('exists', 'item', 'dyn', test);
const nested = (limit) =>
  someItem(listAt(object, 'outer', limit), (item) => of('x').in(listAt(item, 'inner', limit)));
const [left, right] = ['left', 'right'].map((key) => object.get(key, 'string'));

test.each([
  ['a loop', someItem(object, (item) => item.in(list([1])))],
  ['a search', of('x').in(object.get('items', 'list'))],
  ['a comparison of two texts', left.is('==', right)],
  ['a pattern', left.call('matches', 'bool', 'a')],
])('the cost of %s has no bound unless its operand has one', (_title, expr) => {
  expect(costOf(expr)).toBe(Infinity);
});

test('a comparison costs by its shorter operand, and little if both are put in lists', () => {
  expect(costOf(left.is('==', right.atMost(1000)))).toBeCloseTo(107);
  expect(costOf(left.differsFrom(right))).toBeLessThan(30);
});

test('the costs of nested loops multiply', () => {
  expect(costOf(nested(1000)) / costOf(nested(100))).toBeGreaterThan(80);
  expect(withLargestLimit((limit) => (costOf(nested(limit)) < 100_000 ? limit : undefined))).toBe(200);
  expect(withLargestLimit((limit) => limit, 60)).toBe(50);
});

test('a list is measured before the lists in it, and each once', () => {
  expect(print(isTooLarge(nested(9), nested(9)))).toBe(
    'size(object.outer) > 9 || object.outer.exists(item, size(item.inner) > 9)',
  );
  expect(print(orTooLarge(nested(9)))).toBe(
    'size(object.outer) > 9 || object.outer.exists(item, size(item.inner) > 9 || "x" in item.inner)',
  );
});

test('a list that a loop does not depend on is measured outside it', () => {
  const test = someItem(listAt(object, 'outer', 9), (item) => item.in(listAt(object, 'other', 5)));
  expect(print(isTooLarge(test))).toBe('size(object.outer) > 9 || size(object.other) > 5');
});

test('a list is measured only where the terms before it hold', () => {
  const test = orTooLarge(all(named('a', 'bool'), of('x').in(listAt(object, 'items', 9))));
  expect(print(test)).toBe('a && (size(object.items) > 9 || "x" in object.items)');
  expect(print(isTooLarge(test))).toBe('false');
});
