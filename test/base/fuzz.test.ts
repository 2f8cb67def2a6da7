import { readFileSync } from 'node:fs';
import { Readable } from 'node:stream';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeWatchEvents } from '../../src/cluster/watch-events.js';
import { ReportedError } from '../../src/base/errors.js';
import { loadRules } from '../../src/index.js';
import { parseJson, stringifyJson } from '../../src/base/json-text.js';
import { EVERY_ELEMENT, formatPath, parsePath } from '../../src/base/paths.js';
import { parseEqualitySelector, selectorMatcher } from '../../src/kubernetes/selectors.js';
import { readDocuments } from '../../src/yaml/documents.js';
import { rewriteDocument } from '../../src/yaml/edit.js';
import { toYaml } from '../../src/yaml/output.js';
import { parseTerm } from '../../src/operations/find/field-query.js';
import { damaged, seeded } from './fuzz-fixtures.js';

const soup = (...tokens) =>
  fc
    .array(
      fc.oneof(
        { weight: 6, arbitrary: fc.constantFrom(...tokens) },
        fc.string({ unit: 'binary', maxLength: 2 }),
      ),
    )
    .map((parts) => parts.join(''));

async function acceptsOrRefuses(parse) {
  try {
    await parse();
  } catch (error) {
    expect(error).toBeInstanceOf(ReportedError);
  }
}

test.each([
  ['paths', parsePath, soup('a', '.', '[', ']', '"', '\\', '*', '0', '["a"]', '[*]')],
  ['find terms', parseTerm, soup('a', '.', '=', '["', '"]', '\\')],
  [
    'selector text',
    (text) => selectorMatcher(parseEqualitySelector(text)).matches({}),
    soup('a', '=', ',', ' ', '/', '!', '__proto__'),
  ],
  [
    'selectors',
    (text) => selectorMatcher(JSON.parse(text)).matches({ a: 'b' }),
    damaged({ matchLabels: { a: 'b' }, matchExpressions: [{ key: 'a', operator: 'In', values: ['b'] }] }),
  ],
  ['JSON', parseJson, soup('{', '}', '[', ']', '"', ':', ',', '\\', '12345678901234567', '-', 'e9', '.')],
  [
    'YAML',
    (text) => readDocuments({ name: 'f', text }),
    soup(
      'a',
      ': ',
      '\n',
      '  ',
      '- ',
      '&x ',
      '*x',
      '<<',
      '{',
      '}',
      '[',
      '---\n',
      '0x',
      '1',
      '_',
      '!!int ',
      '|',
      '? ',
    ),
  ],
  [
    'rules files',
    (text) => loadRules([{ name: 'f', text }]),
    fc.oneof(
      ...['crossplane', 'kyma', 'cluster-api'].map((name) =>
        damaged(readDocuments({ name, text: readFileSync(`presets/${name}.yaml`, 'utf8') })[0].value),
      ),
    ),
  ],
  [
    'watch lines',
    (text) => Readable.from(decodeWatchEvents(Readable.from([text]))).toArray(),
    soup('{"type":"ADDED","object":', '{"type":"ERROR","object":', '{}', '{"code":[]}', 'null', '}', '\n'),
  ],
])('%s are read or refused, never a crash', async (_name, parse, input) => {
  await fc.assert(
    fc.asyncProperty(input, (text) => acceptsOrRefuses(() => parse(text))),
    seeded(1500),
  );
});

test('a path survives being written and read', () => {
  const step = fc.oneof(fc.string({ unit: 'binary' }), fc.string(), fc.nat(999), fc.constant(EVERY_ELEMENT));
  fc.assert(
    fc.property(
      fc.string(),
      fc.array(step, { maxLength: 6 }),
      (first, rest) => void expect(parsePath(formatPath([first, ...rest]))).toEqual([first, ...rest]),
    ),
    seeded(1000),
  );
});

test('JSON with large integers survives being written and read', () => {
  const large = fc
    .bigInt({ min: 2n ** 53n, max: 2n ** 200n })
    .chain((value) => fc.constantFrom(value, -value));
  const digits = soup('"', '\\', '12345678901234567890', ':');
  fc.assert(
    fc.property(large, digits, fc.double({ noNaN: true, min: 1e-9, max: 1e15 }), (integer, text, float) => {
      const value = { [text]: [text, integer, float] };
      expect(parseJson(stringifyJson(value))).toEqual(value);
    }),
    seeded(500),
  );
});

test('watch events do not depend on how the stream is cut', async () => {
  const events = fc.array(
    fc.record({ type: fc.constantFrom('ADDED', 'DELETED'), object: fc.record({ text: soup('\n', 'a') }) }),
  );
  await fc.assert(
    fc.asyncProperty(events, fc.integer({ min: 1, max: 60 }), async (sent, size) => {
      const chunks =
        sent
          .map((event) => `${JSON.stringify(event)}\n`)
          .join('')
          .match(new RegExp(`[^]{1,${size}}`, 'g')) ?? [];
      expect(await Readable.from(decodeWatchEvents(Readable.from(chunks))).toArray()).toEqual(sent);
    }),
    seeded(300),
  );
});

test("users' text stays text in the YAML that we write", () => {
  const text = soup(
    'y',
    'no',
    '~',
    'null',
    '0',
    '1',
    '_',
    '.',
    'e',
    'x',
    'o',
    '-',
    '+',
    ':',
    ' ',
    '#',
    '\n',
    '<<',
    '*',
    '"',
    '.inf',
  );
  fc.assert(
    fc.property(text, text, (key, value) => {
      const expected = { a: 1, added: { [key]: value } };
      const read = (written) => readDocuments({ name: 'f', text: written })[0];
      expect(read(rewriteDocument(read('a: 1\n'), expected)).value).toEqual(expected);
      expect(read(toYaml(expected)).value).toEqual(expected);
    }),
    seeded(2000),
  );
});
