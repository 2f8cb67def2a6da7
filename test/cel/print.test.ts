import { expect, test } from 'vitest';
import { all, any, concat, list, map, named, of } from '../../src/cel/expression.js';
import { print } from '../../src/cel/print.js';
import { constant } from '../../src/cel/values.js';

const [a, b, c] = ['a', 'b', 'c'].map((name) => named(name, 'bool'));
const object = named('object');

test.each([
  ['a && (b || c)', all(a, any(b, c))],
  ['(a && b) || c', any(all(a, b), c)],
  ['!(a || b)', any(a, b).not],
  ['(a ? "x" : "y") + "z"', concat('string', a.choose('x', 'y'), 'z')],
  ['a ? 1 : b ? 2 : 3', a.choose(1, b.choose(2, 3))],
  ['object.?spec.namespace', object.maybe('spec').get('namespace')],
  ['object[?"in"][?"a.b"][0]', object.maybe('in').maybe('a.b').get(0)],
  ['[1, 2]', constant([1, 2])],
  ['[dyn(1), dyn("a"), dyn(null)]', constant([1, 'a', null])],
  ['{"a": dyn(1.5), "b": dyn([])}', constant({ a: 1.5, b: [] })],
  [
    '[dyn(9007199254740993), dyn(10000000000000000000.0), dyn(1e+21)]',
    constant([9007199254740993n, 1e19, 1e21]),
  ],
])('prints %s', (text, expr) => {
  expect(print(expr)).toBe(text);
});

test("a user's text stays a string, or a comment on one line", () => {
  expect(print(of('q"\\\n é😀\ud800'))).toBe(String.raw`"q\"\\\U0000000a \U000000e9\U0001f600\U0000fffd"`);
  expect(print(a.commented('x\n|| true'))).toBe('// x?|| true\na');
});

test('a variable hides neither another nor a name that CEL defines', () => {
  const exists = (items, name, test) => items.each('exists', name, 'dyn', test);
  const nested = exists(object, 'port', (outer) =>
    exists(outer, 'port', (inner) => exists(inner, 'type', (last) => list([outer]).is('==', list([last])))),
  );
  expect(print(nested)).toBe(
    'object.exists(port, port.exists(port2, port2.exists(element, [port] == [element])))',
  );
});

test('a value gets its name from a loop', () => {
  const spec = object.get('spec');
  expect(print(spec.bind('spec', (value) => list([value]).is('==', value)))).toBe(
    '[object.spec].exists(spec, [spec] == spec)',
  );
  expect(print(spec.bind('spec', (value) => map(['a', list([value, value])])))).toBe(
    '[object.spec].map(spec, {"a": [dyn(spec), dyn(spec)]})[0]',
  );
});

test('a long expression is broken at its outermost operator, and a comment stands above its term', () => {
  const long = (letter) => named(letter.repeat(70), 'bool');
  const text = print(any(all(long('a'), long('b'), long('c')).commented('one'), b.commented('two')));
  expect(text.replace(/(\w)\1{69}/g, '$1').split('\n')).toEqual([
    '// one',
    '(a && b &&',
    ' c) ||',
    '// two',
    'b',
  ]);
});
