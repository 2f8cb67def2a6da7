import { expect, test } from 'vitest';
import { all, named } from '../../src/cel/expression.js';
import { print } from '../../src/cel/print.js';
import { anyInTables, inTables } from '../../src/cel/tables.js';
import { numbered } from '../support/sized.js';

const term = (nth) => {
  const field = named('object').get('spec').get(`f${nth}`, 'string');
  return all(field.is('!=', 'same'), field.size.is('>', nth)).commented(`rule-${nth}`);
};

test('a few terms are written out', () => {
  expect(print(anyInTables(...numbered(4, term)))).toContain(
    '// rule-3\n(object.spec.f3 != "same" && size(object.spec.f3) > 3)',
  );
});

test('many are written once, with a row for each under its name, and a column for what differs', () => {
  const text = print(anyInTables(named('other', 'bool'), ...numbered(5, term)));
  expect(text).toContain('// rule-3\n  ["f3", "3"],');
  expect(text).toContain('object.spec[row[0]] != "same" && size(object.spec[row[0]]) > int(row[1])');
  expect(text).toMatch(/^other \|\|/);
});

test('a table is split at its limit', () => {
  const rowCount = ({ kind, args }) => (kind === 'loop' ? args[0].args.length : 1);
  expect(inTables(numbered(14, term), 'exists', 6).map(rowCount)).toEqual([6, 6, 1, 1]);
});
