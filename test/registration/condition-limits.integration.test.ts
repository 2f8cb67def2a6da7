import { beforeAll, expect, test } from 'vitest';
import { callCondition } from '../../src/registration/conditions.js';
import { rules } from '../support/admit.js';
import { describeWithCluster } from '../support/cluster-suite.js';
import { customKind, widgets } from '../support/kinds.js';
import { cli, rulesFlag, startServer } from '../support/processes.js';
import { deep, numbered } from '../support/sized.js';

// The server is registered and then killed, so a write is either skipped or fails to connect. Anything else
// is a condition that failed.

const listing = (count, pathFor) => [
  { copyToLabels: { fields: numbered(count, (nth) => ({ field: pathFor(nth), label: `l${nth}.io/` })) } },
];
const freezing = (...fields) => ({ setOnce: { fields } });
const element = Object.fromEntries(numbered(17, (nth) => [`f${nth}`, 'x']));
const longKey = (nth) => `${numbered(4, () => 'k'.repeat(62)).join('.')}/${'n'.repeat(55)}${nth}`;

/** Each case has rules, and a function that builds an object of a given size that maximizes their CEL cost. */
const COSTLY = {
  ManyPaths: [
    listing(17, (nth) => `spec.list[*].f${nth}`),
    (size) => ({ list: numbered(size, () => element) }),
  ],
  MorePaths: [
    listing(150, (nth) => `spec.list[*].f${nth}`),
    (size) => ({ list: numbered(size, () => element) }),
  ],
  LongList: [
    listing(40, (nth) => `spec.list[*].f${nth}`),
    (size) => ({ list: numbered(size * 30, () => 0) }),
  ],
  Nested: [
    listing(17, (nth) => `spec.list[*][*].f${nth}`),
    (size) => ({ list: numbered(Math.sqrt(size), () => numbered(Math.sqrt(size), () => element)) }),
  ],
  DeepPath: [
    listing(5, (nth) => `spec.list[*]${'.a'.repeat(16)}.f${nth}`),
    (size) => ({ list: numbered(size, () => deep(16, element)) }),
  ],
  LongText: [
    numbered(100, (nth) => ({ ...freezing('spec.text', `spec.f${nth}`), excludeNamespaces: [`n${nth}`] })),
    (size) => ({ text: 'x'.repeat(size * 1000) }),
  ],
};

const SCOPED = {
  OwnField: numbered(500, (nth) => ({ ...freezing(`spec.f${nth}`), namespaces: [`team-${nth}`] })),
  OneField: numbered(500, (nth) => ({ ...freezing('spec.f1'), namespaces: [`team-${nth}`] })),
  Excluded: numbered(500, (nth) => ({ ...freezing(`spec.f${nth}`), excludeNamespaces: [`team-${nth}`] })),
  TooLong: numbered(500, (nth) => ({
    ...freezing(`spec.f${nth}`, `spec.${'g'.repeat(200)}${nth}`),
    namespaces: [`team-${nth}`],
  })),
};
const kinds = Object.fromEntries(
  [...Object.keys(COSTLY), ...Object.keys(SCOPED)].map((name) => [name, customKind('example.com', name)]),
);

/** A condition costs most on the longest list that it accepts, so this returns a size at each of its limits. */
function sizesFor(ruleList) {
  const limits =
    callCondition(rules(...ruleList).rules, widgets.match).matchConditions[0].expression.match(
      /(?<=size\(elements\d*\) > )\d+/g,
    ) ?? [];
  return [
    ...new Set([
      1000,
      ...limits.map((limit) => (JSON.stringify(ruleList).includes('[*][*]') ? limit ** 2 : Number(limit))),
    ]),
  ];
}

describeWithCluster("call conditions, at CEL's limits", (plane) => {
  const finalizers = ['example.com/hold'];
  async function isCalled(path, patch) {
    const { status, text } = await plane.merge(`${path}?dryRun=All`, patch);
    if (status !== 200 && !text.includes('connection refused')) throw new Error(text.slice(-300));
    return status !== 200;
  }

  beforeAll(async () => {
    await plane.define(...Object.values(kinds));
    for (const [name, [ruleList, specOf]] of Object.entries(COSTLY)) {
      for (const size of sizesFor(ruleList)) {
        // Labels have the limit of one list, and nested lists multiply theirs.
        const count = name === 'Nested' && size !== 1000 ? Math.sqrt(size) : size;
        const labels = Object.fromEntries(numbered(count - 1, (nth) => [longKey(nth), '']));
        await plane.create(
          kinds[name].path(),
          kinds[name].object(`o${size}`, specOf(size), {
            finalizers,
            labels: name === 'LongText' ? {} : labels,
          }),
        );
      }
    }
    for (const namespace of ['team-1', 'team-499', 'other']) {
      await plane.createNamespace(namespace);
      for (const name of Object.keys(SCOPED))
        await plane.create(
          kinds[name].path('', namespace),
          kinds[name].object('o', { f1: 1, f499: 1 }, { finalizers }),
        );
    }
    const all = [
      ...Object.entries(COSTLY).map(([name, [ruleList]]) => [name, ruleList]),
      ...Object.entries(SCOPED),
    ];
    const flag = rulesFlag(
      ...all.flatMap(([name, list]) => list.map((rule) => ({ ...rule, match: [kinds[name].match] }))),
    );
    const server = await startServer();
    await server.stop();
    await plane.register(server, [flag]);
  });

  test.each(Object.keys(COSTLY))(
    '%s: a finalizer can be removed, and a label added, at every size',
    async (name) => {
      for (const size of sizesFor(COSTLY[name][0])) {
        const path = kinds[name].path(`o${size}`);
        expect(await isCalled(path, { metadata: { finalizers: null } })).toBe(false);
        const isWalked = size !== 1000 || name === 'LongText';
        expect(await isCalled(path, { metadata: { labels: { other: 'x' } } })).toBe(!isWalked);
        // Its elements gave no labels, so without them it still conforms.
        expect(await isCalled(path, { spec: null })).toBe(name !== 'DeepPath' || size === 1000);
      }
    },
  );

  test.each([
    ['OwnField', 'team-1', [true, false, false]],
    ['OwnField', 'team-499', [false, true, false]],
    ['OwnField', 'other', [false, false, false]],
    ['OneField', 'team-499', [true, false, false]],
    ['OneField', 'other', [false, false, false]],
    ['Excluded', 'team-1', [false, true, false]],
    ['Excluded', 'other', [true, true, false]],
    ['TooLong', 'team-1', [true, true, true]],
    ['TooLong', 'other', [false, false, false]],
  ])(
    '500 rules, %s: in %s, changes of f1, f499 and another field call: %j',
    async (name, namespace, calls) => {
      const path = kinds[name].path('o', namespace);
      expect(
        await Promise.all(['f1', 'f499', 'other'].map((key) => isCalled(path, { spec: { [key]: 2 } }))),
      ).toEqual(calls);
      expect(await isCalled(path, { metadata: { finalizers: null } })).toBe(false);
    },
  );
});

test.each([
  ['OwnField', ''],
  ['TooLong', expect.stringContaining('the rules for widgets.example.com do not fit one call condition')],
])('manifests says whether the condition for %s is a broader one', async (name, stderr) => {
  expect(await cli(['manifests', '--only=registration', rulesFlag(...SCOPED[name])])).toMatchObject({
    code: 0,
    stderr,
  });
});
