import { readFileSync } from 'node:fs';
import { Readable } from 'node:stream';
import fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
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
import { startServer } from '../support/processes.js';

const seeded = (numRuns) => ({ seed: 8443, numRuns });
const soup = (...tokens) =>
  fc
    .array(
      fc.oneof(
        { weight: 6, arbitrary: fc.constantFrom(...tokens) },
        fc.string({ unit: 'binary', maxLength: 2 }),
      ),
    )
    .map((parts) => parts.join(''));
const plainJson = fc.jsonValue({ maxDepth: 3 }).map((value) => JSON.parse(JSON.stringify(value)));

async function acceptsOrRefuses(parse) {
  try {
    await parse();
  } catch (error) {
    expect(error).toBeInstanceOf(ReportedError);
  }
}

/** A valid document with one of its values, at any depth, replaced or removed. */
function damaged(document) {
  const paths = (value, path) => [
    path,
    ...Object.entries(typeof value === 'object' ? (value ?? {}) : {}).flatMap(([key, child]) =>
      paths(child, [...path, key]),
    ),
  ];
  return fc
    .tuple(fc.constantFrom(...paths(document, []).slice(1)), fc.option(plainJson, { nil: undefined }))
    .map(([path, value]) => {
      const copy = structuredClone(document);
      path.slice(0, -1).reduce((parent, key) => parent[key], copy)[path.at(-1)] = value;
      return JSON.stringify(copy);
    });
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

let server;
beforeAll(async () => void (server = await startServer(['--objects=examples/classes.yaml'])));
afterAll(() => server.stop());

test('no damaged review gets a 5xx', async () => {
  const samples = [
    'plan-create',
    'application-server-side-apply',
    'claim-create',
    'binding-create',
    'binding-change-cluster',
  ].map((name) => readFileSync(`examples/reviews/${name}.json`, 'utf8'));
  const body = fc.oneof(
    ...samples.map((sample) => damaged(JSON.parse(sample))),
    fc.uint8Array().map(Buffer.from),
    fc.nat(1000).map((length) => samples[0].slice(0, length)),
  );
  const statuses = new Set();
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom('/mutate', '/validate', '/mutate?timeout=%zz'),
      body,
      async (path, sent) => {
        const { status } = await server.post(path, sent);
        statuses.add(status);
        expect([200, 400]).toContain(status);
      },
    ),
    seeded(2500),
  );
  expect(statuses.size).toBe(2);
});
