import fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { loadRules, review } from '../../src/index.js';
import { parseJson, stringifyJson } from '../../src/base/json-text.js';
import { patched } from '../support/admit.js';
import { describeWithCluster } from '../support/cluster-suite.js';
import { customKind, ownedBy, reviewOf, rulesText } from '../support/kinds.js';
import { scratchFile, startServer } from '../support/processes.js';
import { edited } from '../support/random-updates.js';

// The server is registered and then killed. A request that succeeds was skipped by the conditions, and
// the engine is asked what it would have done with it.

const ODD = 'q"\\\') || true é\n😀';
const [copied, frozen, owned, named, suffixed, warned] = [
  'Copied',
  'Frozen',
  'Owned',
  'Named',
  'Suffixed',
  'Warned',
].map((kind) => customKind('example.com', kind));
const global = customKind('example.com', 'Global', { namespaced: false });
const oddPath = `spec.a[${JSON.stringify(ODD)}]`;
const labelling = (...fields) =>
  fields.map((field, index) => ({ field, label: field.includes('*') ? `l${index}.io/` : `l${index}` }));

const text = rulesText(
  {
    match: [copied.match],
    copyToLabels: {
      encoding: 'raw',
      fields: labelling('spec.b', oddPath, 'spec.list[*].a', 'spec.list[1]', 'spec.list[*].list[*]'),
    },
  },
  {
    match: [frozen.match, global.match],
    setOnce: { fields: ['spec.b', oddPath, 'spec.list[0].a', 'spec.__proto__'] },
    excludeNamespaces: ['spared'],
  },
  { match: [frozen.match, global.match], setOnce: { fields: ['spec.a'] }, namespaces: ['spared'] },
  {
    match: [owned.match],
    fillFromOwner: {
      field: 'spec.a.b',
      owner: { group: 'cluster.x-k8s.io', kind: 'Cluster' },
      dropOwner: true,
    },
  },
  {
    match: [owned.match],
    selectClass: { selectorField: 'spec.b', refField: 'spec.list', defaultSelector: { a: 'b' } },
  },
  { match: [named.match], normalizeName: { format: 'label', maxLength: 12 } },
  { match: [suffixed.match], normalizeName: { when: 'always', suffixFrom: 'spec.b' } },
  { match: [warned.match], mode: 'warn', copyToLabels: { fields: ['spec.b'] } },
  { match: [warned.match], mode: 'warn', setOnce: { fields: ['spec.b'] } },
);
const ruleSet = loadRules([{ name: 'rules', text }]);
const evaluate = async (object, old, namespace) =>
  (await review(ruleSet, stringifyJson(reviewOf(object, old, { namespace })))).response;

const scalar = fc.constantFrom(
  null,
  '',
  'x',
  'y',
  'not a label',
  0,
  1,
  1.5,
  true,
  false,
  9007199254740992n,
  9007199254740993n,
  2 ** 63,
);
const mapOf = (values) =>
  fc
    .array(fc.tuple(fc.constantFrom('a', 'b', 'list', ODD, '__proto__'), values), { maxLength: 4 })
    .map(Object.fromEntries);
const { json } = fc.letrec((tie) => ({
  json: fc.oneof({ maxDepth: 3 }, scalar, mapOf(tie('json')), fc.array(tie('json'), { maxLength: 3 })),
}));
const likely = fc.record({
  a: fc.record({ [ODD]: scalar, b: scalar }),
  b: scalar,
  list: fc.array(fc.record({ a: scalar, list: fc.array(scalar, { maxLength: 2 }) }), { maxLength: 2 }),
});
const spec = fc.oneof(likely, mapOf(json), json);
const owners = fc.subarray(['x', 'y']).map((names) => (names.length > 0 ? names.map(ownedBy) : undefined));
const labelValue = fc.constantFrom(undefined, '', 'x', 'true');
const edit = fc.oneof(
  {
    weight: 4,
    arbitrary: fc.record({
      path: fc
        .constantFrom(
          ['a'],
          ['b'],
          ['a', ODD],
          ['a', 'b'],
          ['list'],
          ['list', 0, 'a'],
          ['list', 1],
          ['list', 0, 'list'],
          ['__proto__'],
          [],
        )
        .map((path) => ['spec', ...path]),
      value: fc.option(fc.oneof(scalar, json), { nil: undefined }),
    }),
  },
  fc.record({
    path: fc.constantFrom('l0', 'l1', 'l2.io/x', 'l4.io/y').map((key) => ['metadata', 'labels', key]),
    value: labelValue,
  }),
  fc.record({ path: fc.constant(['metadata', 'ownerReferences']), value: owners }),
);
const UNRELATED = [
  { path: ['metadata', 'labels', 'l2.iox'], value: 'x' },
  { path: ['metadata', 'finalizers'] },
  { path: ['spec', 'unread'], value: 1 },
  { path: ['spec', 'list', 0, 'unread'], value: 1 },
];

describeWithCluster('call conditions, with the server dead', (plane) => {
  const stored = [];

  /** Whether the API server let a write through without a call. A condition that errors fails the test. */
  async function isSkipped(method, path, object) {
    const { status, text: answer } = await plane.send(method, `${path}?dryRun=All`, stringifyJson(object));
    if (status >= 300 && !answer.includes('connection refused'))
      throw new Error(`${stringifyJson(object)}: ${answer}`);
    return status < 300;
  }

  beforeAll(async () => {
    await plane.define(copied, frozen, owned, named, suffixed, warned, global);
    await plane.createNamespace('spared');
    const samples = fc.sample(
      fc.tuple(
        fc.constantFrom(copied, copied, frozen, frozen, owned, global),
        fc.constantFrom('default', 'spared'),
        spec,
        owners,
        fc.array(edit, { minLength: 8, maxLength: 8 }),
      ),
      { seed: 130, numRuns: 240 },
    );
    for (const [index, [kind, namespace, content, ownerReferences, edits]] of samples.entries()) {
      let object = kind.object(`o${index}`, content, { ownerReferences, finalizers: ['example.com/hold'] });
      // Half of the objects are stored unmutated, as if they were older than the rules.
      if (index % 2 === 0) object = patched(object, await evaluate(object));
      const path = kind.path(`o${index}`, namespace);
      const created = await plane.send('POST', kind.path('', namespace), stringifyJson(object));
      stored.push({
        path,
        edits,
        namespace: kind === global ? '' : namespace,
        object: parseJson(created.text),
      });
    }
    const long = Array.from({ length: 30_000 }, (_, index) => ({ a: index, list: [1, 2] }));
    await plane.create(copied.path(), copied.object('long', { list: long }));
    await plane.create(
      copied.path(),
      copied.object(
        'walked',
        { list: long.slice(0, 100) },
        { labels: Object.fromEntries(long.slice(0, 99).map(({ a }) => [`k${a}`, ''])) },
      ),
    );

    const ruleFlags = [`--rules=${scratchFile(text)}`];
    const server = await startServer(ruleFlags);
    await server.stop();
    await plane.register(server, ruleFlags);
  });

  test('a skipped update is one the engine would not deny, nor patch if the stored object conforms', async () => {
    const counts = { skipped: 0, called: 0, denied: 0 };
    for (const { path, edits, namespace, object } of stored) {
      const asStored = await evaluate(object, object, namespace);
      const conforms =
        asStored.patch === undefined && !String(asStored.warnings).includes('cannot be written');
      for (const updated of edits.map((one) => edited(object, [one]))) {
        const { allowed, patch } = await evaluate(updated, object, namespace);
        const skipped = await isSkipped('PUT', path, updated);
        counts[skipped ? 'skipped' : 'called']++;
        counts.denied += Number(!allowed);
        if (skipped)
          expect({ allowed, patch: conforms && patch }, stringifyJson([object, updated])).toEqual({
            allowed: true,
            patch: conforms && undefined,
          });
      }
    }
    expect(Math.min(...Object.values(counts)), JSON.stringify(counts)).toBeGreaterThan(100);
  });

  test('an update of nothing that a rule reads or writes is always skipped', async () => {
    for (const { path, object } of stored) {
      // Where a whole list or element is what a rule reads, a change inside it is related.
      const edits = object.kind === 'Owned' ? UNRELATED.slice(0, 3) : UNRELATED;
      expect(await isSkipped('PUT', path, edited(object, edits)), stringifyJson(object)).toBe(true);
    }
  });

  test('a create is skipped only when the name needs nothing', async () => {
    const name = fc.option(
      fc.oneof(
        fc.string({ unit: fc.constantFrom(...'aab0-.'), minLength: 1, maxLength: 14 }),
        fc.constantFrom('A', 'é', 'a\n', 'a'.repeat(254)),
      ),
      { nil: undefined, freq: 3 },
    );
    let skips = 0;
    for (const [kind, given, generateName, content] of fc.sample(
      fc.tuple(fc.constantFrom(named, suffixed), name, name, spec),
      { seed: 134, numRuns: 400 },
    )) {
      const object = kind.object(given, content, {
        generateName: generateName ?? (given ? undefined : 'job-'),
      });
      const skipped = await isSkipped('POST', kind.path(), object);
      const needsNothing = (await evaluate(object)).patch === undefined;
      skips += Number(skipped);
      if (skipped || kind === named) expect(skipped, stringifyJson(object)).toBe(needsNothing);
    }
    expect(skips).toBeGreaterThan(20);
  });

  test.each(['long', 'walked'])('a %s list stays within the cost limit', async (name) => {
    const object = await plane.get(copied.path(name));
    expect(await isSkipped('PUT', copied.path(name), edited(object, UNRELATED.slice(0, 3)))).toBe(true);
    expect(
      await isSkipped(
        'PUT',
        copied.path(name),
        edited(object, [{ path: ['spec', 'list', 99, 'a'], value: 'x' }]),
      ),
    ).toBe(false);
  });

  test('a resource with only warn rules blocks nothing', async () => {
    await plane.create(warned.path(), warned.object('w', { b: 1 }));
    expect((await plane.merge(warned.path('w'), { spec: { b: 2 } })).status).toBe(200);
  });
});
