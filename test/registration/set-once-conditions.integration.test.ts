import fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { planAdmission, registrationWarnings } from '../../src/registration/registration.js';
import { admit, rules } from '../support/admit.js';
import { describeWithCluster } from '../support/cluster-suite.js';
import { builtIn, customKind, ownedBy } from '../support/kinds.js';
import { rulesFlag, startServer } from '../support/processes.js';
import { edit, edited, LABELS, labels, SELECTOR, spec } from '../support/random-updates.js';

// The server is registered and then killed, so a write that succeeds was skipped by the conditions.

const owner = { group: 'cluster.x-k8s.io', kind: 'Cluster' };
const SETTINGS = [
  { setOnce: { fields: ['spec.n', 'spec.m.a'], from: 'create' } },
  { setOnce: { fields: ['spec'], except: ['spec.n', 'spec.m.a'] } },
  { setOnce: { fields: ['spec.m', 'spec.l'], except: ['spec.m.a', 'spec.l[*].v'], from: 'create' } },
  { setOnce: { fields: ['spec'], except: ['spec.n', 'spec.l[name=x]'], from: 'create' } },
  { setOnce: { fields: ['spec.l[*].v'], except: ['spec.l[name=y].v'] } },
  { setOnce: { fields: ['spec.l[name=1].v', 'spec.l[v=x].l[*].v'], from: 'create' } },
  { setOnce: { fields: ['spec.l[name=x]'], exemptUsers: ['root'] } },
  { fillFromOwner: { field: 'spec.l[*].v', owner } },
  { fillFromOwner: { field: 'spec.l[name=x].v', owner } },
];
const CASES = SETTINGS.flatMap((settings) => [settings, { ...settings, objectSelector: SELECTOR }]).map(
  (settings, index) => {
    const kind = customKind('example.com', `Case${index}x`);
    return { kind, rule: { match: [kind.match], ...settings } };
  },
);
const RULES = [
  ...CASES.map(({ rule }) => rule),
  { match: [builtIn.namespaces], namespaceSelector: SELECTOR, setOnce: { fields: ['metadata.labels.team'] } },
];
const ruleSet = rules(...RULES);
const { kind: exceptKind } = CASES[2];

const wide = (keys) => Object.fromEntries(Array.from({ length: keys }, (_, key) => [`k${key}`, { key }]));
const WIDTHS = [300, 500, 600, 700, 800, 900, 999, 20_000];
const SELECTED = CASES.filter(({ rule }) => rule.objectSelector);
const LENGTHS = [
  [14, 14],
  [20, 20],
  [30, 30],
  [400, 1],
  [999, 1],
  [3000, 0],
];

describeWithCluster('conditions for lists, except and selectors, with the server dead', (plane) => {
  const stored = [];

  /** A condition that errors fails the test. */
  async function isSkipped(path, object) {
    const { status, text } = await plane.send('PUT', `${path}?dryRun=All`, object);
    if (status >= 300 && !text.includes('connection refused'))
      throw new Error(`${JSON.stringify(object).slice(0, 500)}: ${text}`);
    return status < 300;
  }

  beforeAll(async () => {
    await plane.define(...CASES.map(({ kind }) => kind));
    const samples = fc.sample(
      fc.tuple(
        spec,
        labels,
        fc.array(fc.array(edit, { minLength: 1, maxLength: 2 }), { minLength: 6, maxLength: 6 }),
      ),
      { seed: 411, numRuns: CASES.length * 14 },
    );
    for (const [index, [content, given, updates]] of samples.entries()) {
      const { kind } = CASES[index % CASES.length];
      const made = kind.object(`o${index}`, content, { labels: given, ownerReferences: [ownedBy('prod')] });
      const object = await plane.create(kind.path(), (await admit(ruleSet, made)).object);
      stored.push({ path: kind.path(`o${index}`), object, updates });
    }
    for (const keys of WIDTHS)
      await plane.create(exceptKind.path(), exceptKind.object(`w${keys}`, { ...wide(keys), m: wide(keys) }));
    for (const { kind } of SELECTED)
      for (const [outer, inner] of LENGTHS) {
        const list = (length, rest) => Array.from({ length }, () => ({ name: 'x', v: 'x', ...rest }));
        const content = { l: list(outer, { l: list(inner) }) };
        await plane.create(kind.path(), kind.object(`l${outer}`, content, { labels: LABELS[0] }));
      }
    for (const [index, given] of LABELS.entries())
      await plane.create('/api/v1/namespaces', { metadata: { name: `n${index}`, labels: given } });

    const flags = [rulesFlag(...RULES)];
    const server = await startServer(flags);
    await server.stop();
    await plane.register(server, flags);
  });

  test('a skipped update is one that the engine would leave alone', async () => {
    expect(registrationWarnings(planAdmission(ruleSet, { namespace: 'kube-usher' }))).toEqual([]);
    const counts = { skipped: 0, called: 0, denied: 0 };
    for (const { path, object, updates } of stored) {
      const { warnings } = await admit(ruleSet, object, { old: object });
      for (const updated of updates.map((edits) => edited(object, edits))) {
        const { allowed, patch } = await admit(ruleSet, updated, { old: object });
        const skipped = await isSkipped(path, updated);
        counts[skipped ? 'skipped' : 'called']++;
        counts.denied += Number(!allowed);
        // With a warning, the stored object has an element that cannot be filled, and so does not conform.
        if (skipped)
          expect(
            [allowed, warnings.length === 0 ? patch : undefined],
            JSON.stringify([object, updated]),
          ).toEqual([true, undefined]);
      }
    }
    expect(Math.min(...Object.values(counts)), JSON.stringify(counts)).toBeGreaterThan(150);
  });

  test('an update of only what except frees in maps is skipped', async () => {
    const isMap = (value) => value?.constructor === Object;
    const eligible = stored.filter(
      ({ object }) =>
        object.kind === exceptKind.match.kind && isMap(object.spec) && isMap(object.spec.m ?? {}),
    );
    expect(eligible.length).toBeGreaterThan(5);
    for (const { path, object } of eligible) {
      const edits = [
        { path: ['spec', 'n'], value: 7 },
        { path: ['spec', 'm', 'a'], value: 7 },
      ];
      expect(await isSkipped(path, edited(object, edits)), JSON.stringify(object)).toBe(true);
    }
  });

  test('no width of a map passes the cost limit: a wide one is left to the webhook', async () => {
    const skipped = [];
    for (const path of WIDTHS.map((keys) => exceptKind.path(`w${keys}`)))
      skipped.push(
        await isSkipped(path, edited(await plane.get(path), [{ path: ['spec', 'm', 'a'], value: 7 }])),
      );
    expect([skipped[0], skipped.at(-1)]).toEqual([true, false]);
  });

  test('no length of a list passes the cost limit', async () => {
    for (const { kind } of SELECTED)
      for (const path of LENGTHS.map(([outer]) => kind.path(`l${outer}`))) {
        const annotated = edited(await plane.get(path), [
          { path: ['metadata', 'annotations', 'a'], value: 'b' },
        ]);
        expect(await isSkipped(path, annotated), path).toBe(true);
      }
  });

  test('a relabelling of a Namespace is skipped only if the engine allows it', async () => {
    const seen = new Set();
    for (const index of LABELS.keys()) {
      const path = `/api/v1/namespaces/n${index}`;
      const old = await plane.get(path);
      for (const given of new Set(LABELS)) {
        const updated = edited(old, [{ path: ['metadata', 'labels'], value: given }]);
        const { allowed } = await admit(ruleSet, updated, { old });
        for (const subresource of ['', '/status', '/finalize'])
          seen.add(
            `${allowed ? 'allowed' : 'denied'}, ${(await isSkipped(path + subresource, updated)) ? 'skipped' : 'called'}`,
          );
      }
    }
    expect([...seen].sort()).toEqual(['allowed, called', 'allowed, skipped', 'denied, called']);
  });
});
