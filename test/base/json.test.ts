import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { InputError, review } from '../../src/index.js';
import { deepEqual } from '../../src/base/json.js';
import { parseJsonLazily } from '../../src/server/json-lazy.js';
import { parseJson, stringifyJson, stringifyPrefix } from '../../src/base/json-text.js';
import { readDocuments } from '../../src/yaml/documents.js';
import { patchOf, rules } from '../support/admit.js';
import { listOf, nested, reviewWithData } from '../support/hard-bodies.js';
import { NUMBER_PAIRS } from '../support/number-pairs.js';

const seeded = (numRuns) => ({ seed: 8443, numRuns });
const frozen = rules({ setOnce: { fields: ['spec.data'] } });
const fromYaml = (text) => readDocuments({ name: 'f', text: `a: ${text}` })[0].value.a;

describe('numbers', () => {
  test.each(NUMBER_PAIRS)('%s and %s are the same value: %s', async (left, right, same) => {
    for (const [before, after] of [
      [left, right],
      [right, left],
    ]) {
      const { response } = await review(frozen, reviewWithData(`[${after}]`, `[${before}]`));
      expect(response.allowed).toBe(same);
      expect(deepEqual(fromYaml(before), fromYaml(after))).toBe(same);
      expect(deepEqual(fromYaml(before), parseJson(after))).toBe(same);
    }
  });

  // As version 0.1.0 writes them.
  test.each([
    ['1.0', '1'],
    ['-0', '0'],
    ['1.10', '1.1'],
    ['9007199254740993', '9007199254740993'],
    ['9007199254740993.0', '9007199254740992'],
    ['1e18', '1000000000000000000'],
    ['1152921504606846976.0', '1152921504606847000'],
    ['18446744073709551615', '18446744073709551615'],
    ['12345678901234567890123', '12345678901234567890123'],
    ['1e-7', '1e-7'],
  ])('%s becomes the label %s', async (number, label) => {
    const copying = rules({ copyToLabels: { fields: ['spec.data'] } });
    const { response } = await review(copying, reviewWithData(number));
    expect(patchOf(response)[0].value).toEqual({ 'spec.data': label });
  });

  test.each(['1e309', '-1E+999', '2'.repeat(309)])('no double holds %s', (number) => {
    expect(() => parseJson(`{"a":[${number}]}`)).toThrow('too large');
  });
});

/** JSON text with repeated keys and odd spacing, beside the value that it spells. */
const spelled = (...extraScalars) =>
  fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom(
        ['9007199254740993', 9007199254740993n],
        ['-9007199254740995', -9007199254740995n],
        ['9007199254740993.0', 2 ** 53],
        ['9007199254740991', 2 ** 53 - 1],
        ['1E+308', 1e308],
        ['0.12345678901234567e-2', 0.0012345678901234567],
        ['true', true],
        ['null', null],
        ['"\\\\"', '\\'],
        ['"\\":[9007199254740993,{\\u003c"', '":[9007199254740993,{<'],
        ...extraScalars,
      ),
      fc
        .array(tie('value'), { maxLength: 3 })
        .map((items) => [`[${items.map(([text]) => text).join(' ,')}]`, items.map(([, value]) => value)]),
      fc
        .array(fc.tuple(fc.constantFrom('"a"', '"\\u0061"', '"0"', '"\\""', '"__proto__"'), tie('value')), {
          maxLength: 4,
        })
        .map((entries) => [
          `{${entries.map(([key, [text]]) => `${key} :\n ${text}`).join()}}`,
          Object.fromEntries(entries.map(([key, [, value]]) => [JSON.parse(key), value])),
        ]),
    ),
  })).value;

test('each integer is restored in its place, and the last of a repeated key wins', () => {
  fc.assert(
    fc.property(spelled(), ([text, value]) => void expect(parseJson(text)).toEqual(value)),
    seeded(3000),
  );
});

describe('lazy parsing', () => {
  const long = 'x'.repeat(300_000);

  test('it gives the same value', () => {
    const heavy = [`["${long}",9007199254740993]`, [long, 9007199254740993n]];
    fc.assert(
      fc.property(spelled(heavy, heavy), ([text, value]) => {
        expect(parseJsonLazily(text, 10, () => {})).toEqual(value);
      }),
      seeded(500),
    );
  });

  test('a heavy part takes memory once, when it is read', () => {
    let reserved = 0;
    const text = `{"light":1,"heavy":${listOf('{}', 100_000)}}`;
    const value = parseJsonLazily(text, 10, (bytes) => (reserved += bytes));
    expect([value.light, reserved < 3 * text.length]).toEqual([1, true]);
    expect(value.heavy).toHaveLength(100_000);
    const afterReading = reserved;
    expect(afterReading).toBeGreaterThan(100_000 * 64);
    expect([value.heavy.length, reserved]).toEqual([100_000, afterReading]);
  });

  test('damaged text is read or refused, and is never weighed below zero', () => {
    const tokens = [
      '{',
      '}',
      '[',
      ']',
      '"',
      '"a":',
      ',',
      '\\',
      '\\u',
      '1e',
      `["${long}"]`,
      `{"a":["${long}"]}`,
    ];
    fc.assert(
      fc.property(fc.array(fc.constantFrom(...tokens)), (parts) => {
        try {
          stringifyJson(
            parseJsonLazily(parts.join(''), 10, (bytes) => expect(bytes).toBeGreaterThanOrEqual(0)),
          );
        } catch (error) {
          expect(error).toBeInstanceOf(InputError);
        }
      }),
      seeded(500),
    );
  });
});

test('the writer for bigints and depth writes what JSON.stringify does', () => {
  fc.assert(
    fc.property(fc.jsonValue({ maxDepth: 3 }), fc.constantFrom('', '  ', '\t'), (json, indent) => {
      const value = { json, absent: undefined, list: [undefined] };
      expect(stringifyPrefix(value, Infinity, indent)).toBe(JSON.stringify(value, undefined, indent));
    }),
    seeded(500),
  );
});

describe.each([
  ['lists', nested('[', ']', 10_000)],
  ['maps', nested('{"a":', '}', 10_000)],
])('%s 10,000 deep', (_name, deep) => {
  test('are compared, and quoted in a denial', async () => {
    expect((await review(frozen, reviewWithData(deep, deep))).response.allowed).toBe(true);
    const { status } = (await review(frozen, reviewWithData(deep.replace('0', '1'), deep))).response;
    expect(status.message).toContain(`Invalid value: ${deep.slice(0, 80)}...: field is immutable`);
  });

  test('are carried over in a patch', async () => {
    const { response } = await review(
      rules({ selectClass: { refField: 'spec.data' } }),
      reviewWithData('null', deep),
    );
    expect(atob(response.patch)).toBe(`[{"op":"add","path":"/spec/data","value":${deep}}]`);
  });
});
