import { describe, expect, test } from 'vitest';
import { review } from '../../src/index.js';
import { admit, patchOf, rules, sha } from '../support/admit.js';
import { ownedBy, reviewOf, widgets } from '../support/kinds.js';

const copying = (settings, field) =>
  rules({ copyToLabels: { fields: [{ field: 'spec.size', label: 'size', ...field }], ...settings } });
const sized = (size, labels) => widgets.object('w', { size }, { labels });

test.each([
  ['safe', 'Large_1.x', 'Large_1.x'],
  ['safe', 0, '0'],
  ['safe', false, 'false'],
  ['safe', 1.5, '1.5'],
  ['safe', -5, `5-${sha('-5', 16)}`],
  ['safe', 'https://Zürich/ß', `https-Zurich-ss-${sha('https://Zürich/ß', 16)}`],
  ['safe', '日本', sha('日本', 16)],
  ['safe', 'x\n', `x-${sha('x\n', 16)}`],
  ['safe', 'a'.repeat(64), `${'a'.repeat(46)}-${sha('a'.repeat(64), 16)}`],
  ['raw', 'large', 'large'],
  ['sha224', 'large', sha('large', 56, 'sha224')],
])('%s encodes %j', async (encoding, size, label) => {
  expect((await admit(copying({ encoding }), sized(size))).object.metadata.labels).toEqual({ size: label });
});

test.each(['9007199254740993', '-9223372036854775807', '123456789012345678901234567890'])(
  'the integer %s is copied exactly',
  async (digits) => {
    const body = JSON.stringify(reviewOf(sized('N'))).replace('"N"', digits);
    const { response } = await review(copying({ encoding: 'sha224' }), body);
    expect(patchOf(response)).toEqual([
      { op: 'add', path: '/metadata/labels', value: { size: sha(digits, 56, 'sha224') } },
    ]);
  },
);

test('the prefix goes before a path, and not before a given label', async () => {
  const ruleSet = rules({
    copyToLabels: {
      prefix: 'example.com/',
      fields: ['spec.size', { field: 'spec["a.b"][1]', label: 'second' }],
    },
  });
  const { object } = await admit(ruleSet, widgets.object('w', { size: 's', 'a.b': ['x', 'y'] }));
  expect(object.metadata.labels).toEqual({ 'example.com/spec.size': 's', second: 'y' });
});

test.each([undefined, null, ''])(
  'an unset field (%j) loses its label, keeps it, or takes the default',
  async (size) => {
    const object = sized(size, { size: 'old', other: 'kept' });
    expect((await admit(copying(), object)).object.metadata.labels).toEqual({ other: 'kept' });
    expect((await admit(copying({ whenUnset: 'keep' }), object)).patch).toBeUndefined();
    expect((await admit(copying({}, { default: 'none' }), object)).object.metadata.labels.size).toBe('none');
  },
);

test('a list or map counts as unset, with a warning', async () => {
  const result = await admit(copying(), sized(['a']));
  expect(result.patch).toBeUndefined();
  expect(result.warnings).toEqual([expect.stringContaining('spec.size holds a list or map')]);
});

test('a hand edit is undone with a warning, and a change of the field draws none', async () => {
  const old = sized('s', { size: 's' });
  for (const labels of [{ size: 'edited' }, {}]) {
    expect(await admit(copying(), sized('s', labels), { old })).toMatchObject({
      object: old,
      warnings: [expect.stringContaining('was corrected')],
    });
  }
  expect(await admit(copying(), sized('m', { size: 's' }), { old })).toMatchObject({
    object: sized('m', { size: 'm' }),
    warnings: [],
  });
});

test('raw denies a new invalid value, but not one that was stored or filled in', async () => {
  const raw = copying({ encoding: 'raw' });
  expect((await admit(raw, sized('a b'))).status).toMatchObject({
    code: 403,
    message: expect.stringContaining('spec.size: "a b"'),
  });
  expect((await admit(raw, sized('a b'), { old: sized('a b') })).allowed).toBe(true);

  const filling = rules(
    { fillFromOwner: { field: 'spec.size', owner: { group: 'cluster.x-k8s.io', kind: 'Cluster' } } },
    { ...raw.rules[0].source, name: 'copy' },
  );
  const owned = widgets.object('w', {}, { ownerReferences: [ownedBy('x'.repeat(70))] });
  expect((await admit(filling, owned, { old: owned })).allowed).toBe(true);
});

describe('a [*] path', () => {
  const ruleSet = rules({
    copyToLabels: { fields: [{ field: 'spec.refs[*].name', label: 'ref.example.com/' }] },
  });
  const referring = (names, labels) =>
    widgets.object('w', { refs: names.map((name) => ({ name })) }, { labels });
  const numbered = (count) => Array.from({ length: count }, (_, index) => `n${index}`);

  test('writes a label per element, and owns its prefix', async () => {
    const { object } = await admit(
      ruleSet,
      referring(['edge', 'edge', 'a b', null], {
        'ref.example.com/stale': 'true',
        'example.com/edge': 'kept',
      }),
    );
    expect(object.metadata.labels).toEqual({
      'ref.example.com/edge': 'true',
      [`ref.example.com/a-b-${sha('a b', 16)}`]: 'true',
      'example.com/edge': 'kept',
    });
  });

  test('denies adding to more than 1,000 labels under its prefix, and leaves stored ones alone', async () => {
    const strays = (count) =>
      referring([], Object.fromEntries(numbered(count).map((name) => [`ref.example.com/${name}`, 'true'])));
    expect((await admit(ruleSet, strays(1000))).object.metadata.labels).toEqual({});
    expect((await admit(ruleSet, strays(1001))).status.message).toContain('more than 1000 labels');
    expect(await admit(ruleSet, strays(1001), { old: strays(1002) })).toMatchObject({
      allowed: true,
      object: strays(1001),
    });
  });

  test('denies more than 100 elements, unless they are already stored', async () => {
    expect(Object.keys((await admit(ruleSet, referring(numbered(100)))).object.metadata.labels)).toHaveLength(
      100,
    );
    const long = referring(numbered(101));
    expect((await admit(ruleSet, long)).status.message).toContain('101 elements, and at most 100');
    expect((await admit(ruleSet, long, { old: long })).allowed).toBe(true);
  });
});

test('[name=x] writes one label from the first such element, or with a prefix one for each', async () => {
  const ruleSet = rules({
    copyToLabels: { fields: ['first', 'all.io/'].map((label) => ({ field: 'spec.l[kind=a].v', label })) },
  });
  const { object } = await admit(
    ruleSet,
    widgets.object('w', { l: [{ v: 0 }, { kind: 'a', v: 1 }, { kind: 'a', v: 2 }] }),
  );
  expect(object.metadata.labels).toEqual({ first: '1', 'all.io/1': 'true', 'all.io/2': 'true' });
});
