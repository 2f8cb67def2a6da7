import { describe, expect, test } from 'vitest';
import { loadRules, review } from '../../../src/index.js';
import { admit, rules, sha } from '../../support/admit.js';
import { builtIn, reviewOf, rulesText, widgets } from '../../support/kinds.js';

const setting = (...fields) => ({ setFields: { fields } });
const widget = (spec, metadata) => widgets.object('w', spec, metadata);
const specOf = async (fields, spec, old) =>
  (await admit(rules(setting(...[fields].flat())), widget(spec), { old: old && widget(old) })).object.spec;
const namespace = (metadata) => ({
  apiVersion: 'v1',
  kind: 'Namespace',
  metadata: { name: 'default', ...metadata },
});

test.each([
  [undefined, 'v'],
  [null, 'v'],
  ['', ''],
  [0, 0],
  [false, false],
])('a default turns %j into %j, and an overwrite always wins', async (a, expected) => {
  expect(await specOf({ field: 'spec.a', value: 'v' }, { a })).toEqual({ a: expected });
  expect(await specOf({ field: 'spec.a', value: 'v', overwrite: true }, { a })).toEqual({ a: 'v' });
});

test.each([
  [
    'fields apply in order',
    [
      { field: 'spec.a', value: { b: [1] } },
      { field: 'spec.c', from: 'spec.a.b' },
    ],
    {},
    { a: { b: [1] }, c: [1] },
  ],
  ['an absent source writes nothing', { field: 'spec.a', from: 'spec.b' }, {}, {}],
  ['or the fallback', { field: 'spec.a', from: 'spec.b', value: 1 }, {}, { a: 1 }],
  ['[*] creates no element', { field: 'spec.l[*].a', value: 1 }, {}, {}],
  [
    'nor does [name=x]',
    { field: 'spec.l[name=x].a', value: 1 },
    { l: [{ name: 'y' }] },
    { l: [{ name: 'y' }] },
  ],
  [
    'scalars compare as text',
    { field: 'spec.l[port=80].a', value: 1 },
    { l: [{ port: 80 }, { port: '80' }, {}] },
    { l: [{ port: 80, a: 1 }, { port: '80', a: 1 }, {}] },
  ],
  [
    'a shared [*] is the same element',
    { field: 'spec.l[*].a', from: 'spec.l[*].b' },
    { l: [{ b: 1 }, {}, { b: 3 }] },
    { l: [{ a: 1, b: 1 }, {}, { a: 3, b: 3 }] },
  ],
  [
    'from may pick an element',
    { field: 'spec.a', from: 'spec.l[name="a b"].v' },
    { l: [{ v: 1 }, { name: 'a b', v: 2 }] },
    { a: 2, l: [{ v: 1 }, { name: 'a b', v: 2 }] },
  ],
])('%s', async (_name, fields, spec, expected) => {
  expect(await specOf(fields, spec)).toEqual(expected);
});

test.each([
  ['spec.n', 'In', ['3'], true],
  ['spec.n', 'NotIn', [3], false],
  ['spec.absent', 'NotIn', [3], true],
  ['spec.empty', 'In', [''], true],
  ['spec.empty', 'Exists', undefined, true],
  ['spec.null', 'DoesNotExist', undefined, true],
  ['spec.n', 'Gt', [2], true],
  ['spec.n', 'Lt', ['3'], false],
  ['spec.empty', 'Lt', [3], false],
  ['spec.l[*]', 'In', ['b'], true],
  ['spec.l[*]', 'NotIn', ['b'], false],
])('when %s %s %j is %j', async (field, operator, values, holds) => {
  const spec = await specOf(
    { field: 'spec.a', value: 1, when: [{ field, operator, values }] },
    { n: 3, empty: '', null: null, l: ['a', 'b'] },
  );
  expect('a' in spec).toBe(holds);
});

test.each([
  [[{ name: 'a', v: 1 }], false, [{ name: 'a', v: 2 }], [{ name: 'a', v: 2 }]],
  [[{ name: 'a', v: 1 }], true, [{ name: 'a', w: 2 }, { name: 'b' }], [{ name: 'a', v: 1 }, { name: 'b' }]],
  [
    [{ key: 'a', in: { x: 1 } }],
    false,
    [{ key: 'a', in: { x: 1, y: 2 }, added: 1 }],
    [{ key: 'a', in: { x: 1, y: 2 }, added: 1 }],
  ],
  [[{ key: 'a' }, 'b'], false, [{ key: 'z' }], [{ key: 'z' }, { key: 'a' }, 'b']],
  [['a'], false, null, ['a']],
  [['a'], false, 'text', 'text'],
])('append %j with overwrite %j turns %j into %j', async (append, overwrite, l, expected) => {
  expect((await specOf({ field: 'spec.l', append, overwrite }, { l })).l).toEqual(expected);
});

test('the first default in the file wins, an overwrite beats them all, and appends add up in file order', async () => {
  const ruleSet = rules(
    {
      name: 'z',
      ...setting(
        { field: 'spec.a', value: 'z' },
        { field: 'spec.b', value: 'z' },
        { field: 'spec.l', append: ['z'] },
      ),
    },
    {
      name: 'a',
      ...setting(
        { field: 'spec.a', value: 'a' },
        { field: 'spec.b', value: 'a', overwrite: true },
        { field: 'spec.l', append: ['a'] },
      ),
    },
  );
  expect((await admit(ruleSet, widget({}))).object.spec).toEqual({ a: 'z', b: 'a', l: ['z', 'a'] });
});

test('it runs after normalizeName and before copyToLabels, and labels get text that is valid', async () => {
  const { object } = await admit(
    rules(
      { copyToLabels: { fields: ['spec.id'] } },
      setting(
        { field: 'spec.id', from: 'metadata.name' },
        { field: 'metadata.labels.a', value: 'a b' },
        { field: 'metadata.annotations.n', value: 5 },
      ),
      { normalizeName: {} },
    ),
    widgets.object('W', {}),
  );
  expect(object.metadata).toMatchObject({
    labels: { 'spec.id': `w-${sha('W', 8)}`, a: `a-b-${sha('a b', 16)}` },
    annotations: { n: '5' },
  });
});

test('a large integer is written exactly', async () => {
  const text = rulesText(setting({ field: 'spec.a', value: 'N' })).replace('"N"', '9007199254740993');
  const { response } = await review(
    loadRules([{ name: 'rules', text }]),
    JSON.stringify(reviewOf(widget({}))),
  );
  expect(atob(response.patch)).toContain('"value":9007199254740993');
});

describe('fromNamespace', () => {
  const ruleSet = rules(
    setting(
      { field: 'metadata.labels.team', fromNamespace: 'metadata.labels.team', value: 'unassigned' },
      { field: 'spec.in', fromNamespace: 'metadata.name' },
    ),
    {
      copyToLabels: {
        fields: [{ fromNamespace: 'metadata.annotations.owner', label: 'owner', default: 'nobody' }],
      },
    },
  );
  test.each([
    [
      [namespace({ labels: { team: 'a' }, annotations: { owner: 'Jo B' } })],
      { team: 'a', owner: `Jo-B-${sha('Jo B', 16)}` },
      0,
    ],
    [[namespace({})], { team: 'unassigned', owner: 'nobody' }, 0],
    [[namespace({ annotations: { owner: 'x'.repeat(5000) } })], { team: 'unassigned' }, 1],
    [[], undefined, 2],
  ])('case %#: it reads the Namespace, and never guesses', async (objects, labels, warnings) => {
    const result = await admit(ruleSet, widget({}), { objects });
    expect([result.object.metadata.labels, result.object.spec.in, result.warnings.length]).toEqual([
      labels,
      'default',
      warnings,
    ]);
  });

  test('a cluster-scoped object gets the fallback', async () => {
    const { object } = await admit(ruleSet, widget({}), { request: { namespace: undefined } });
    expect(object).toEqual(widget({}, { labels: { team: 'unassigned', owner: 'nobody' } }));
  });
});

describe('an update', () => {
  const onFlag = [{ field: 'spec.flag', operator: 'Exists' }];
  const each = { field: 'spec.l[*].a', value: 1 };
  test.each([
    [
      'of something else is left alone',
      { field: 'spec.a', value: 1, overwrite: true },
      { a: 2 },
      { a: 2, b: 1 },
      { a: 2, b: 1 },
    ],
    ['that drops the field gets the default', { field: 'spec.a', value: 1 }, { a: 2 }, {}, { a: 1 }],
    [
      'of the source is followed',
      { field: 'spec.a', from: 'spec.b', overwrite: true },
      { a: 1, b: 1 },
      { a: 1, b: 2 },
      { a: 2, b: 2 },
    ],
    [
      'of when applies an overwrite',
      { field: 'spec.a', value: 1, overwrite: true, when: onFlag },
      {},
      { flag: 1 },
      { flag: 1, a: 1 },
    ],
    ['of when fills no default', { field: 'spec.a', value: 1, when: onFlag }, {}, { flag: 1 }, { flag: 1 }],
    [
      'that adds an element touches only that',
      each,
      { l: [{ name: 'old' }] },
      { l: [{ name: 'new' }, { name: 'old' }] },
      { l: [{ name: 'new', a: 1 }, { name: 'old' }] },
    ],
    [
      'pairs elements with no name by position',
      each,
      { l: [{}] },
      { l: [{ b: 1 }, {}] },
      { l: [{ b: 1 }, { a: 1 }] },
    ],
    [
      'settles when one field touches an earlier one',
      [
        { field: 'spec.a', value: 'forced', overwrite: true },
        { field: 'spec.a', from: 'spec.b' },
      ],
      {},
      { b: 1 },
      { a: 'forced', b: 1 },
    ],
  ])('%s', async (_name, fields, old, spec, expected) => {
    expect(await specOf(fields, spec, old)).toEqual(expected);
  });

  test('of a terminating object is left alone', async () => {
    const dying = { deletionTimestamp: '2025-01-01T00:00:00Z' };
    const { patch } = await admit(rules(setting({ field: 'spec.a', value: 1 })), widget({}, dying), {
      old: widget({ a: 1 }, dying),
    });
    expect(patch).toBeUndefined();
  });

  test("of a Pod's spec only gets back what it drops, where it was", async () => {
    const ruleSet = rules({
      match: [builtIn.pods],
      ...setting(
        { field: 'spec.a', value: 'rule', overwrite: true },
        { field: 'spec.b', value: 'rule' },
        { field: 'spec.l', append: [{ name: 'x' }, { name: 'never' }] },
      ),
    });
    const pod = (spec) => ({ apiVersion: 'v1', kind: 'Pod', metadata: { name: 'p' }, spec });
    const old = pod({ a: 'stored', l: [{ name: 'a' }, { name: 'x', v: 1 }, { name: 'b' }] });
    expect((await admit(ruleSet, pod({ l: [{ name: 'a' }, { name: 'b' }] }), { old })).object).toEqual(old);
  });

  test("of a Pod's spec keeps what an overwrite gave, and nothing that is older than the rule", async () => {
    const ruleSet = rules({
      match: [builtIn.pods],
      ...setting(
        { field: 'spec.a', value: 'rule', overwrite: true },
        { field: 'spec.l', append: [{ name: 'x', v: 'rule' }], overwrite: true },
      ),
    });
    const pod = (v) => ({
      apiVersion: 'v1',
      kind: 'Pod',
      metadata: { name: 'p' },
      spec: { a: v, l: [{ name: 'x', v }] },
    });
    expect((await admit(ruleSet, pod('file'), { old: pod('rule') })).object).toEqual(pod('rule'));
    expect((await admit(ruleSet, pod('file'), { old: pod('older') })).patch).toBeUndefined();
  });
});

test.each(['spec.template.spec.a', 'spec.selector.a'])(
  '%s of an object that has a controller is left alone',
  async (field) => {
    const result = await admit(
      rules(setting({ field, value: 1 })),
      widget({}, { ownerReferences: [{ controller: true }] }),
    );
    expect([result.patch, result.warnings]).toEqual([
      undefined,
      [expect.stringContaining('the object has a controller')],
    ]);
  },
);

const forcing = (field, more) => ({ field, value: 1, overwrite: true, ...more });
const ifTier = (...values) => ({ when: [{ field: 'spec.tier', operator: 'In', values }] });

test.each([
  ['fields[0]: needs one of value', { field: 'spec.a' }],
  ['fields[0].value: must not be null', { field: 'spec.a', value: null }],
  ['fields[0].append: cannot go with value', { field: 'spec.a', value: 1, append: [1] }],
  [
    'fields[0].fromNamespace: cannot go with from',
    { field: 'spec.a', from: 'spec.b', fromNamespace: 'metadata.name' },
  ],
  ['fields[0].fromNamespace: must be metadata.name', { field: 'spec.a', fromNamespace: 'spec.finalizers' }],
  ['fields[0].value: a label or annotation holds text', { field: 'metadata.labels.a', value: [1] }],
  [
    'fields[0].append: two elements are named "a"',
    { field: 'spec.a', append: [{ name: 'a' }, { name: 'a' }] },
  ],
  ['fields[0].field: this rule cannot write there', { field: 'metadata.name', value: 'a' }],
  ['fields[0].field: Kubernetes allows no such key', { field: 'metadata.labels["a b"]', value: 'a' }],
  ['fields[0].from: it gives one value', { field: 'spec.a', from: 'spec.l[*]' }],
  ['fields[0].from: it overlaps field', { field: 'spec.a.b', from: 'spec.a' }],
  ['fields[0].from: it overlaps field', { field: 'spec.l[*].name', from: 'spec.l[name=a].v' }],
  [
    'fields[1].field: spec.l[*].name changes an element',
    { field: 'spec.l', append: [{ name: 'a' }] },
    forcing('spec.l[*].name'),
  ],
  ['fields[0].when[0].values: In needs values', forcing('spec.a', ifTier())],
  [
    'fields[0].when[0].values: Gt needs one integer',
    forcing('spec.a', { when: [{ field: 'spec.b', operator: 'Gt', values: ['1,5'] }] }),
  ],
  [
    'fields[1].field: fields[0] reads spec.b before',
    { field: 'spec.a', from: 'spec.b' },
    { field: 'spec.b', value: 1 },
  ],
  [
    'fields[1].field: fields[0] writes to elements of spec.l',
    { field: 'spec.l[*].a', value: 1 },
    { field: 'spec.l', append: [{}] },
  ],
  [
    'fields[1].field: spec.l[name=a].b is also overwritten',
    forcing('spec.l[*].b'),
    forcing('spec.l[name=a].b'),
  ],
  [
    'fields[1].field: spec.a is also overwritten',
    forcing('spec.a', ifTier('a', 'b')),
    forcing('spec.a', ifTier('b')),
  ],
])('loading refuses: %s', (message, ...fields) => {
  expect(() => rules(setting(...fields))).toThrow(
    new RegExp(`rules.yaml:\\d+: rules\\[0\\].setFields.${message.replace(/[[\]*.]/g, '\\$&')}`),
  );
});

test.each([
  [forcing('spec.l[name=a].b'), forcing('spec.l[name=c].b')],
  [forcing('spec.a', ifTier('a')), forcing('spec.a', ifTier('b'))],
  [{ field: 'spec.l', append: [{ name: 'a' }] }, forcing('spec.l[*].b')],
])('overwrites that cannot meet load, case %#', (first, second) => {
  expect(rules(setting(first), setting(second)).rules).toHaveLength(2);
});
