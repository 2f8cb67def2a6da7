import { expect, test } from 'vitest';
import { objectEvaluator } from '../../../src/operations/mutate/object-evaluator.js';
import { admit, rules } from '../../support/admit.js';
import { widgets } from '../../support/kinds.js';

const evaluate = async (entries, object, { namespaces = [], stored = [] } = {}) =>
  (
    await objectEvaluator(
      { ruleSet: rules(...entries), namespace: 'shop', installNamespace: 'kube-usher', stored },
      namespaces,
    )(object)
  ).result;
const widget = (spec, metadata) => widgets.object('w', spec, metadata);
const copy = (field, more) => ({
  copyToLabels: { fields: [{ field, label: 'size', default: 'none' }], ...more },
});
const set = (...fields) => ({ setFields: { fields } });
const FILL = set({ field: 'spec.filled', value: 'x' });
const SIZE = widget({ size: '${SIZE}' });
const TEAM = 'metadata.labels.team';
const namespaces = [
  { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'shop', labels: { team: '${TEAM}' } } },
];
const ifLarge = {
  field: 'spec.cpu',
  value: 8,
  when: [{ field: 'spec.size', operator: 'In', values: ['large'] }],
};

test.each([
  ...['${SIZE}', '${SIZE:=s}', 'x-${size:-s}', '${SIZE/a/b}', '${#SIZE}'].map((size) => [
    size,
    [copy('spec.size')],
    widget({ size }),
  ]),
  ['a label that is there', [copy('spec.size')], widget({ size: '${SIZE}' }, { labels: { size: 'old' } })],
  ['encoding raw', [copy('spec.size', { encoding: 'raw' })], SIZE],
  ['a parent', [copy('spec.size.name')], SIZE],
  [
    'the key of an element',
    [copy('spec.ports[name=web].port')],
    widget({ ports: [{ name: '${PORT}', port: 1 }] }),
  ],
  ['a name', [{ normalizeName: {} }], widget({}, { name: '${APP}-web' })],
  ['a name to deny', [{ normalizeName: { action: 'deny' } }], widget({}, { name: '${APP}' })],
  [
    'an ID, and a label of the name',
    [{ normalizeName: { suffixFrom: 'spec.size', when: 'always' } }, copy('metadata.name')],
    SIZE,
  ],
  [
    'a source, and a label of the copy',
    [set({ field: 'spec.copy', from: 'spec.size', value: 'x' }), copy('spec.copy')],
    SIZE,
  ],
  ['a when, and the next default', [set(ifLarge, { field: 'spec.cpu', value: 1 })], SIZE],
  [
    'an element',
    [set({ field: 'spec.env', append: [{ name: 'A' }] })],
    widget({ env: [{ name: '${NAME}' }] }),
  ],
  [
    'a selected label',
    [{ ...FILL, objectSelector: { matchLabels: { a: 'b' } } }, copy('spec.filled')],
    widget({}, { labels: { a: '${A}' } }),
  ],
  ['the namespace', [{ ...FILL, excludeNamespaces: ['other'] }], widget({}, { namespace: '${NS}' })],
  [
    "the Namespace's label",
    [set({ field: TEAM, fromNamespace: TEAM, value: 'none' })],
    widget({}),
    { namespaces },
  ],
  [
    'a namespaceSelector',
    [{ ...FILL, namespaceSelector: { matchLabels: { team: 'a' } } }],
    widget({}),
    { namespaces },
  ],
  [
    'an owner',
    [{ fillFromOwner: { field: TEAM, owner: { group: '', kind: 'Pod' } } }],
    widget({}, { ownerReferences: [{ apiVersion: 'v1', kind: 'Pod', name: '${POD}' }] }),
  ],
  ['a frozen field', [{ setOnce: { fields: ['spec.size'] } }], SIZE, { stored: [widget({ size: 's' })] }],
])(
  'a placeholder changes and denies nothing, with a warning: %s',
  async (_name, entries, object, options) => {
    const { patch, denial, ruleResults } = await evaluate(entries, object, options);
    expect([patch, denial]).toEqual([[], undefined]);
    expect(ruleResults[0].warnings[0]).toContain('placeholder');
  },
);

test('fields that do not depend on a placeholder are still written', async () => {
  const { object } = await evaluate(
    [
      { copyToLabels: { fields: ['spec.size', 'spec.price'] } },
      set(ifLarge, { field: 'spec.env', append: [{ name: 'A' }] }),
    ],
    widget({ size: '${SIZE}', price: 'low', env: [{ name: 'B', value: '${B}' }] }),
  );
  expect([object.metadata.labels, object.spec.env.length]).toEqual([{ 'spec.price': 'low' }, 2]);
});

test('to the server a placeholder is text like any other', async () => {
  expect((await admit(rules(copy('spec.size')), SIZE)).object.metadata.labels.size).toMatch(
    /^SIZE-[\da-f]{16}$/,
  );
});
