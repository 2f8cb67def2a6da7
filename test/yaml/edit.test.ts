import { isDeepStrictEqual } from 'node:util';
import { expect, test } from 'vitest';
import { parseJson } from '../../src/base/json-text.js';
import { applyEdits } from '../../src/base/patch.js';
import { valueAt } from '../../src/base/paths.js';
import { rewriteDocument } from '../../src/yaml/edit.js';
import { parseYaml } from '../../src/yaml/parse.js';
import { parseByLines } from '../../src/yaml/parse-by-lines.js';
import { parseJsonSyntax } from '../../src/yaml/parse-json.js';
import { resolveDocument } from '../../src/yaml/resolve-document.js';
import { seededRandom } from '../support/differential/seeded-random.js';
import { cases, CASES, read } from './edit-fixtures.js';

const startsWith = (path, start) => start.every((step, index) => step === path[index]);

/** The lines that one edit may have to change, worked out from how the text was printed. */
function linesAtStake({ before, after, edit, spans }) {
  const spanAt = (path) => spans.get(JSON.stringify(path));
  const stake = new Set();
  const mark = (span, { first, last } = span) => {
    for (let line = first; line <= last; line++) stake.add(line);
  };
  const parent = edit.path.slice(0, -1);
  const siblings = Object.keys(valueAt(before, parent)).map((key) =>
    spanAt([...parent, Array.isArray(valueAt(before, parent)) ? Number(key) : key]),
  );
  // An alias is expanded if the edit's path goes through it, or if its anchor is changed or removed.
  for (const span of spans.values())
    if (
      span.alias &&
      (startsWith(edit.path, span.path) ||
        startsWith(edit.path, span.alias) ||
        startsWith(span.alias, edit.path))
    )
      mark(span);
  if (!spanAt(parent) || spanAt(parent).alias) return stake;
  if (!edit.adds) mark(spanAt(edit.path));
  const isRemoval = !edit.adds && edit.value === undefined;
  // Equal elements cannot be told apart, so any of them may be the one that goes.
  if (isRemoval && Array.isArray(valueAt(before, parent)))
    for (const span of spans.values())
      if (startsWith(span.path, parent) || (span.alias && startsWith(span.alias, parent))) mark(span);
  if (siblings.length === 0 || Object.keys(valueAt(after, parent)).length === 0) mark(spanAt(parent));
  // The edit may add or remove a neighbour's comma, or put a new first entry on the line of the parent's dash.
  else if (siblings[0].isInFlow && (edit.adds || isRemoval))
    for (const span of siblings) stake.add(span.first).add(span.last);
  else if (edit.inserts && edit.path.at(-1) === 0 && siblings[0].first === spanAt(parent).first)
    stake.add(siblings[0].first);
  return stake;
}

test('the printed layouts read as their values', () => {
  for (const { text, before } of cases) expect(read(text).value, text).toEqual(before);
});

test('an edit leaves every other line as it is, byte for byte', () => {
  let untouched = 0;
  for (const one of cases) {
    const { text, lines, style, after, before } = one;
    const result = rewriteDocument(read(text), after);
    const context = `seed ${one.seed}\n${text}\n=====\n${result}`;
    expect(read(result).value, context).toEqual(after);
    if (isDeepStrictEqual(before, after)) expect(result).toBe(text);
    // Removing the last entry may leave an empty line at the end of the file.
    if (one.edit.adds || !lines.includes(''))
      expect(result.endsWith('\n'), context).toBe(style.hasFinalBreak);
    const written = result.split(style.lineBreak);
    expect(written.join(''), context).not.toMatch(/[\r\n]/);
    const stake = linesAtStake(one);
    let at = 0;
    for (const line of lines.filter((_line, index) => !stake.has(index))) {
      at = written.indexOf(line, at) + 1;
      expect(at, `${JSON.stringify(line)} is lost; ${context}`).toBeGreaterThan(0);
    }
    if (one.edit.adds)
      expect(result.match(/# note \d+/g)?.sort(), context).toEqual(text.match(/# note \d+/g)?.sort());
    if (style.isJson) expect(parseJson(result), context).toEqual(after);
    if (stake.size === 0) untouched++;
  }
  expect(untouched).toBeGreaterThan(CASES / 10);
});

/** Copies a lazily parsed entry into a plain object, so that JSON.stringify includes its value. */
const withValue = (node) => (node?.indicatorEnd === undefined ? node : { ...node, value: node.value });

test('the readers for long documents find what the library does, at the same places', () => {
  const plain = (syntax) =>
    JSON.parse(
      JSON.stringify(syntax, (_key, value) => (typeof value === 'bigint' ? `${value}n` : withValue(value))),
    );
  for (const { text, style } of cases)
    expect(plain((style.isJson ? parseJsonSyntax : parseByLines)(text)), text).toEqual(
      plain(parseYaml(text)),
    );
});

test('whatever the reader by lines accepts, the library reads in the same way', () => {
  const pieces = [
    'a: ',
    'b:',
    '- ',
    '-',
    '\n',
    '\n',
    '\n  ',
    '\n ',
    '  ',
    'x',
    ' #c',
    '#',
    '"q"',
    "'",
    '|',
    '>+',
    '&n ',
    '*n',
    '[',
    ']',
    '{}',
    '? ',
    ': ',
    '\t',
    '!!str ',
    '...',
    '\r\n',
    'é :',
    '1',
  ];
  const attempt = (parse, text) => {
    try {
      const syntax = parse(text);
      return JSON.stringify([resolveDocument(syntax, () => undefined).value, syntax], (_key, value) =>
        withValue(value),
      );
    } catch {
      return undefined;
    }
  };
  let accepted = 0;
  for (let seed = 0; seed < CASES * 8; seed++) {
    const random = seededRandom('soup', seed);
    const text =
      random.pick(['k:', 'k: ', 'k:\n  ', 'k:\n- ']) + random.times(1, 7, () => random.pick(pieces)).join('');
    const found = attempt(parseByLines, text);
    // The library refuses some blank lines that hold a tab.
    if (found === undefined || (/^ *\t/m.test(text) && !attempt(parseYaml, text))) continue;
    expect(found, JSON.stringify(text)).toBe(attempt(parseYaml, text));
    accepted++;
  }
  expect(accepted).toBeGreaterThan(CASES);
});

const setting = (text, ...edits) => rewriteDocument(read(text), applyEdits(read(text).value, edits).object);

test.each([
  [
    'two lines are added to a file that is lined up, folded and escaped',
    'm:\n  f: [a,b]\nd:\n  t:   gold    # up\n  c: "caf\\u00e9"\n  n: >\n    one,\n    two\n',
    { path: ['m', 'l', 'a'], value: 'b' },
    'm:\n  f: [a,b]\n  l:\n    a: b\nd:\n  t:   gold    # up\n  c: "caf\\u00e9"\n  n: >\n    one,\n    two\n',
  ],
  [
    'new lines are indented as the file is',
    'a:\n    b:\n    -   c: 1\n',
    { path: ['d', 'e'], value: [{ f: 1, g: 2 }] },
    'a:\n    b:\n    -   c: 1\nd:\n    e:\n    -   f: 1\n        g: 2\n',
  ],
  [
    'a string keeps its quotes and its comment',
    "a: 'x' # why\n",
    { path: ['a'], value: "it's" },
    "a: 'it''s' # why\n",
  ],
  [
    'the other users of an anchor keep the old value',
    'l: &l\n  a: b\ns: *l # same\n',
    { path: ['l', 'c'], value: 'd' },
    'l: &l\n  a: b\n  c: d\ns: # same\n  a: b\n',
  ],
  [
    'an alias gets a copy, and its anchor stays',
    'l: &l {a: b}\ns: *l\n',
    { path: ['s', 'c'], value: 'd' },
    'l: &l {a: b}\ns:\n  a: b\n  c: d\n',
  ],
  [
    'a merged key is overridden',
    'l: &l {a: b}\ns:\n  <<: *l\n',
    { path: ['s', 'a'], value: 'c' },
    'l: &l {a: b}\ns:\n  <<: *l\n  a: c\n',
  ],
  [
    'a merged key is removed from a copy',
    'l: &l {a: b, c: d}\ns:\n  <<: *l\n',
    { path: ['s', 'a'] },
    'l: &l {a: b, c: d}\ns:\n  <<:\n    c: d\n',
  ],
  [
    'a map that is merged elsewhere changes alone',
    'l: &l {a: b}\ns: {<<: [*l], e: f}\n',
    { path: ['l', 'a'], value: 'c' },
    'l: &l {a: c}\ns: {<<: [{a: b}], e: f}\n',
  ],
  ['of a repeated key the last is changed', 'a: 1\na: 2\n', { path: ['a'], value: 3 }, 'a: 1\na: 3\n'],
  ['a repeated key is removed each time', 'b: 0\na: 1\na: 2\n', { path: ['a'] }, 'b: 0\n'],
  ['a tag goes with its value', 'a: !!str 5\n', { path: ['a'], value: 6 }, 'a: 6\n'],
  [
    'a kept block scalar keeps its blank lines',
    'a: |+\n  x\n\n',
    { path: ['b'], value: 1 },
    'a: |+\n  x\n\nb: 1\n',
  ],
  [
    'a pair in a flow list gets braces',
    'a: [b: 1]\n',
    { path: ['a', 0, 'c'], value: 2 },
    'a: [{b: 1, c: 2}]\n',
  ],
  ['a key with no colon gets one', 'a: {b}\n? c\n', { path: ['a', 'b'], value: 2 }, 'a: {b: 2}\n? c\n'],
  [
    'JSON on one line stays on one',
    '{"a":{"b":1}}',
    { path: ['a', 'c'], value: { d: [1, 2] } },
    '{"a":{"b":1,"c":{"d":[1,2]}}}',
  ],
  [
    'JSON keeps its tabs',
    '{\n\t"a": 1.0\n}\n',
    { path: ['b', 'c'], value: 'd' },
    '{\n\t"a": 1.0,\n\t"b": {\n\t\t"c": "d"\n\t}\n}\n',
  ],
])('%s', (_name, text, edit, expected) => {
  expect(setting(text, edit)).toBe(expected);
});

test('an alias stays where its anchor gets the same change', () => {
  const edits = ['l', 's'].map((key) => ({ path: [key, 'c'], value: 'd' }));
  expect(setting('l: &l\n  a: b\ns: *l\n', ...edits)).toBe('l: &l\n  a: b\n  c: d\ns: *l\n');
});

test('a long document names the line of a mistake', () => {
  const items = '- a: b\n'.repeat(20_000);
  expect(read(`items:\n${items}`).locate(['items', 19_999, 'a'])).toBe('f:20001');
  expect(() => read(`items:\n${items}- a: "b\n`)).toThrow(/^f:2000[23]: not valid YAML/);
  expect(() => read(`items:\n${items} c: d\n`)).toThrow(/^f:20002: not valid YAML/);
});
