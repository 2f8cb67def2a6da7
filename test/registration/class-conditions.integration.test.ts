import fc from 'fast-check';
import { expect, test } from 'vitest';
import { loadRules } from '../../src/index.js';
import { admit } from '../support/admit.js';
import { describeWithCluster } from '../support/cluster-suite.js';
import { customKind, rulesText, widgetClasses } from '../support/kinds.js';
import { scratchFile, startServer } from '../support/processes.js';
import { edited } from '../support/random-updates.js';

const byName = { refField: 'spec.classRef.name', refFormat: 'name' };
const SETTINGS = {
  Plain: {},
  Restricted: { restrict: true },
  Named: { ...byName, selectorField: 'metadata.annotations.pick' },
  Annotated: { ...byName, selectorField: 'metadata.annotations.pick', restrict: true },
  Bare: { ...byName, selectorField: null, restrict: true },
};
const kinds = Object.keys(SETTINGS).map((kind) => customKind('example.com', kind));
const text = rulesText(
  ...kinds.map(({ match }) => ({
    match: [match],
    selectClass: {
      classes: [widgetClasses.match],
      skipIfSet: ['spec.disks[*].id'],
      defaultSelector: { tier: 'basic' },
      ...SETTINGS[match.kind],
    },
  })),
);
const ruleSet = loadRules([{ name: 'rules', text }]);
const objects = [
  { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'default' } },
  widgetClasses.object('basic', {}, { labels: { tier: 'basic' } }),
  widgetClasses.object('silver', {}, { labels: { tier: 'silver' } }),
  widgetClasses.object(
    'gold',
    {},
    { labels: { tier: 'gold' }, annotations: { 'kube-usher.dev/allowed-namespaces': 'tier=gold' } },
  ),
];
const judge = (object, old) => admit(ruleSet, object, { old, objects });

const TIERS = ['basic', 'silver', 'gold'];
const editOf = (path, ...values) => fc.constantFrom(undefined, ...values).map((value) => ({ path, value }));
const edit = fc.oneof(
  editOf(['spec', 'classSelector'], {}, 'text', ...TIERS.map((tier) => ({ matchLabels: { tier } }))),
  editOf(['metadata', 'annotations', 'pick'], '', '=', ...TIERS.map((tier) => `tier=${tier}`)),
  editOf(['spec', 'classRef'], {}, 'gold', ...TIERS.map((name) => ({ kind: 'WidgetClass', name }))),
  editOf(['spec', 'classRef', 'name'], '', 7, 'unknown', ...TIERS),
  editOf(['spec', 'disks'], [], [{}], [{}, { id: 'x' }]),
  editOf(['spec', 'unread'], 1, 2),
);
const samples = (numRuns) =>
  fc
    .sample(
      fc.tuple(
        fc.constantFrom(...kinds),
        fc.array(edit, { maxLength: 4 }),
        fc.array(fc.array(edit, { minLength: 1, maxLength: 2 }), { minLength: 6, maxLength: 6 }),
      ),
      { seed: 117, numRuns },
    )
    .map(([kind, edits, updates], index) => ({
      kind,
      object: edited(kind.object(`o${index}`, {}), edits),
      updates,
    }));

test('a second pass changes nothing, and restrict never lets the limited class in', async () => {
  let patches = 0;
  for (const { object, updates } of samples(600)) {
    for (const [sent, old] of [[object], ...updates.map((edits) => [edited(object, edits), object])]) {
      const first = await judge(sent, old);
      if (!first.allowed) continue;
      patches += Number(first.patch !== undefined);
      const { allowed, patch } = await judge(first.object, old);
      expect({ allowed, patch }, JSON.stringify([sent, old])).toEqual({ allowed: true, patch: undefined });
      if (SETTINGS[object.kind].restrict && !JSON.stringify(old?.spec.classRef ?? '').includes('gold'))
        expect(first.object.spec.classRef?.name).not.toBe('gold');
    }
  }
  expect(patches).toBeGreaterThan(200);
});

describeWithCluster('the call conditions of selectClass, with the server dead', (plane) => {
  test('a skipped request is one that the engine would have left alone', async () => {
    await plane.define(...kinds);
    const stored = [];
    for (const [index, { kind, object, updates }] of samples(120).entries()) {
      // Half are stored as they are, as if from before the rules.
      const sent = index % 2 === 0 ? (await judge(object)).object : object;
      stored.push({ kind, updates, object: await plane.create(kind.path(), sent) });
    }
    const ruleFlags = [`--rules=${scratchFile(text)}`];
    const server = await startServer(ruleFlags);
    await server.stop();
    await plane.register(server, ruleFlags);

    const counts = { skipped: 0, patched: 0, denied: 0 };
    for (const { kind, object, updates } of stored) {
      for (const updated of updates.map((edits) => edited(object, edits))) {
        const { allowed, patch } = await judge(updated, object);
        const answer = await plane.send('PUT', `${kind.path(object.metadata.name)}?dryRun=All`, updated);
        counts.patched += Number(patch !== undefined);
        counts.denied += Number(!allowed);
        if (answer.status >= 300) expect(answer.text).toContain('connection refused');
        else {
          counts.skipped++;
          expect({ allowed, patch }, JSON.stringify([object, updated])).toEqual({
            allowed: true,
            patch: undefined,
          });
        }
      }
    }
    expect(Math.min(...Object.values(counts)), JSON.stringify(counts)).toBeGreaterThan(20);
  });
});
