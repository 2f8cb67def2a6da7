import { beforeAll, expect, test } from 'vitest';
import { admit, rules } from '../../support/admit.js';
import { describeWithCluster } from '../../support/cluster-suite.js';
import { builtIn, customKind, widgetClasses } from '../../support/kinds.js';
import { NUMBER_PAIRS } from '../../support/number-pairs.js';
import { enforceWithDeadWebhook, outcomeOf } from '../../support/validating-policies.js';
import { freezing } from './validating-fixtures.js';

const GOLD = { matchLabels: { tier: 'gold' } };
const ODD_TEXT = 'Ask "ops" \\ p[0] @1 %s é😀")+variables.x+("';
const RULES = {
  Plain: [freezing(['spec.a', 'spec["b.c"]']), freezing(['spec.m'], { except: ['spec.m.free'] })],
  Worded: [
    freezing(['spec.a']),
    freezing(['spec.b'], { message: ODD_TEXT }),
    freezing(['spec.c'], { message: 'A first line\nand a second\n' }),
    freezing(['spec.d'], { message: 'é'.repeat(9000) }),
  ],
  Scoped: [
    freezing(['spec.a'], {}, { namespaces: ['gold'] }),
    freezing(['spec.b'], {}, { excludeNamespaces: ['gold'] }),
    freezing(['spec.c'], {}, { namespaceSelector: GOLD }),
    freezing(['spec.d'], {}, { objectSelector: GOLD }),
  ],
  Exempt: [
    freezing(['spec.a'], { exemptUsers: ['a,b', 'admin'] }),
    freezing(['spec.b'], { exemptUsers: ['x,admin'], exemptGroups: ['system', 'admin'] }),
    freezing(['spec.l'], { exemptGroups: ['x', 'system:masters'] }),
  ],
  Listed: [
    freezing(['spec.l[*].v']),
    freezing(['spec.l[*].env[*].v']),
    freezing(['spec.a'], {}, { mode: 'warn' }),
  ],
};
const kinds = Object.fromEntries(Object.keys(RULES).map((name) => [name, customKind('example.com', name)]));
const ruleSet = rules(
  ...Object.entries(RULES).flatMap(([name, list]) =>
    list.map((rule) => ({ ...rule, match: [kinds[name].match] })),
  ),
  freezing(['metadata.labels.team'], {}, { match: [builtIn.namespaces], namespaceSelector: GOLD }),
  freezing(['spec.a'], {}, { match: [widgetClasses.match] }),
);
const [ALLOWED, CALLED] = [{ outcome: 'allowed' }, { outcome: 'called' }];
const invalid = (message) => ({ outcome: 'denied', status: 422, message });
const forbidden = (message) => ({ outcome: 'denied', status: 403, message });
const immutable = (field, value) => invalid(`${field}: Invalid value: ${value}: field is immutable`);

describeWithCluster('setOnce as a policy, with the webhook dead', (plane) => {
  let objects = 0;
  /** Stores a spec, and gives a function that tries a merge patch on it. */
  async function stored(kind, spec, { namespace, labels } = {}) {
    const name = `o${objects++}`;
    const text = JSON.stringify(kind.object(name, '?', { labels }));
    await plane.create(
      kind.path('', namespace),
      text.replace('"?"', typeof spec === 'string' ? spec : JSON.stringify(spec)),
    );
    return async (patch) => outcomeOf(await plane.merge(`${kind.path(name, namespace)}?dryRun=All`, patch));
  }

  beforeAll(async () => {
    await plane.define(...Object.values(kinds), widgetClasses);
    await plane.create('/api/v1/namespaces', {
      metadata: { name: 'gold', labels: { tier: 'gold', team: 'a' } },
    });
    await enforceWithDeadWebhook(plane, ruleSet);
  });

  test.each([
    [{ a: 'two\nlines' }, immutable('spec.a', '"two\\nlines"')],
    [{ a: null }, immutable('spec.a', 'null')],
    [{ a: 1.5 }, immutable('spec.a', '1.5')],
    [{ a: { 'x\ny': [true] } }, immutable('spec.a', '{"x\\ny":[true]}')],
    [{ a: 'x'.repeat(100_000) }, immutable('spec.a', '...')],
    [{ m: { k: 2 } }, immutable('spec.m.k', '2')],
    [{ m: { 'a.b': 2 } }, immutable('spec.m["a.b"]', '2')],
    [{ m: { ['k'.repeat(100_000)]: 2 } }, immutable('spec.m[...]', '2')],
    [{ m: { free: 2 }, other: 1 }, ALLOWED],
  ])('a denial names the field, and a short value (%#)', async (spec, outcome) => {
    const update = await stored(kinds.Plain, { a: 'x', m: { k: 1 } });
    expect(await update({ spec })).toEqual(outcome);
  });

  test('a denial names every field, as the engine does', async () => {
    const [old, next] = [1, 2].map((value) =>
      kinds.Plain.object('o', { a: value, 'b.c': value, m: { k: value } }),
    );
    const { message } = await (await stored(kinds.Plain, old.spec))({ spec: next.spec });
    expect(message.split(', ')).toHaveLength(3);
    expect((await admit(ruleSet, next, { old })).status.message).toContain(message);
  });

  test.each([
    [{ a: 2, b: 2, c: 2 }, ODD_TEXT],
    [{ a: 2, c: 2, d: 2 }, 'A first line and a second'],
    [{ d: 2 }, `${'é'.repeat(2500)}...`],
  ])("the first rule's own message wins, as a 403: %j", async (spec, message) => {
    const update = await stored(kinds.Worded, { a: 1, b: 1, c: 1, d: 1 });
    expect(await update({ spec })).toEqual(forbidden(message));
  });

  test('nothing around a message is what Flux reads as immutable', async () => {
    await plane.create(kinds.Worded.path(), kinds.Worded.object('flux', { a: 1, c: 1 }));
    const { text } = await plane.merge(kinds.Worded.path('flux'), { spec: { a: 2, c: 2 } });
    expect(text).toContain('A first line');
    expect(text).not.toContain('immutable');
  });

  test.each(NUMBER_PAIRS)('%s and %s are the same value: %s', async (one, other, same) => {
    for (const [before, after] of [
      [one, other],
      [other, one],
    ])
      for (const specOf of [(n) => `{"a":${n}}`, (n) => `{"m":{"k":["1234567890123456.",{"n":${n}},1.0]}}`]) {
        const update = await stored(kinds.Plain, specOf(before));
        expect((await update(`{"spec":${specOf(after)}}`)).outcome, specOf(after)).toBe(
          same ? 'allowed' : 'denied',
        );
      }
  });

  test.each([
    ['gold', undefined, 'ac'],
    ['default', undefined, 'b'],
    ['default', GOLD.matchLabels, 'bd'],
    ['kube-system', GOLD.matchLabels, ''],
  ])('in %s with the labels %j, these are frozen: %s', async (namespace, labels, frozen) => {
    const update = await stored(kinds.Scoped, { a: 1, b: 1, c: 1, d: 1 }, { namespace, labels });
    for (const key of 'abcd')
      expect(await update({ spec: { [key]: 2 } })).toEqual(
        frozen.includes(key) ? immutable(`spec.${key}`, 2) : ALLOWED,
      );
  });

  test('a cluster-scoped object is evaluated', async () => {
    expect(await (await stored(widgetClasses, { a: 1 }))({ spec: { a: 2 } })).toEqual(immutable('spec.a', 2));
  });

  test('an object cannot leave the selector', async () => {
    const update = await stored(kinds.Scoped, {}, { labels: GOLD.matchLabels });
    expect(await update({ metadata: { labels: { tier: 'tin' } } })).toEqual(
      invalid(
        `metadata.labels: Invalid value: {"tier":"tin"}: this takes the object out of the rule's selector`,
      ),
    );
  });

  test.each(['', '/status', '/finalize'])(
    'a Namespace is evaluated by its own labels, through "%s"',
    async (subresource) => {
      const old = await plane.get('/api/v1/namespaces/gold');
      const relabel = async (labels) =>
        outcomeOf(
          await plane.send('PUT', `/api/v1/namespaces/gold${subresource}?dryRun=All`, {
            ...old,
            metadata: { ...old.metadata, labels },
          }),
        );
      expect(await relabel({ tier: 'gold', team: 'a', other: 'x' })).toEqual(ALLOWED);
      expect(await relabel({ tier: 'gold', team: 'b' })).toEqual(immutable('metadata.labels.team', '"b"'));
      expect((await relabel({ team: 'a' })).message).toContain("out of the rule's selector");
    },
  );

  test('an exempt user or group may change a field, and calls no webhook', async () => {
    const update = await stored(kinds.Exempt, { a: 1, b: 1, l: [{ v: 1 }] });
    expect(await update({ spec: { a: 2, l: [] } })).toEqual(ALLOWED);
    expect(await update({ spec: { b: 2 } })).toEqual(immutable('spec.b', 2));
  });

  const [x, y] = [
    { name: 'x', v: 1 },
    { name: 'y', v: 2, env: [{ name: 'e', v: 1 }] },
  ];
  test.each([
    ['a change of another field', { other: 1 }, ALLOWED],
    ['a change beside the frozen field of an element', { l: [{ ...x, free: 1 }, y] }, ALLOWED],
    ['a new order', { l: [y, x] }, CALLED],
    ['a change in an inner list', { l: [x, { ...y, env: [{ name: 'e', v: 2 }] }] }, CALLED],
    ['a removed element', { l: [y] }, CALLED],
    ['a change that a rule in warn mode tells of', { a: 2 }, CALLED],
  ])('a path through a list is left to the webhook: %s', async (_title, spec, outcome) => {
    expect(await (await stored(kinds.Listed, { a: 1, l: [x, y] }))({ spec })).toEqual(outcome);
  });
});
