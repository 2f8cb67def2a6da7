import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Acceptance } from '../../src/controller/acceptance.js';
import { configMapText, documentOf, parseConfigMapText } from '../../src/controller/documents.js';
import { Planner } from '../../src/controller/planner.js';
import { loadRules } from '../../src/index.js';
import { rules } from '../support/admit.js';
import { labelRule, ruleSet } from '../support/controller.js';

const ALL_MET = { whyNotPermitted: async () => undefined, whyNotServed: async () => undefined };
const setOf = (name, ...ruleNames) => ruleSet(name, ...ruleNames.map((rule) => labelRule(rule)));

/** The rules' names in each accepted set, and the reason of each set that has a problem. */
async function decide(inForce, stored) {
  const { accepted, problems } = await new Acceptance('kube-usher', new Planner('kube-usher')).decide(
    stored,
    inForce.map(documentOf),
    ALL_MET,
    async () => undefined,
  );
  return {
    accepted: Object.fromEntries(
      accepted.map(({ name, value }) => [name, value.rules.map((rule) => rule.name).join()]),
    ),
    reasons: Object.fromEntries([...problems].map(([name, { reason }]) => [name, reason])),
  };
}

test('two sets that exchange rules change in one step', async () => {
  expect(await decide([setOf('a', 'x'), setOf('b', 'y')], [setOf('a', 'y'), setOf('b', 'x')])).toEqual({
    accepted: { a: 'y', b: 'x' },
    reasons: {},
  });
});

test('a set that stays in conflict holds up no other change', async () => {
  const inForce = [setOf('a', 'x'), setOf('b', 'y'), setOf('c', 'z')];
  expect(
    await decide(inForce, [setOf('a', 'x', 'y'), setOf('stuck', 'z'), setOf('b'), setOf('c', 'z')]),
  ).toEqual({
    accepted: { a: 'x,y', b: '', c: 'z' },
    reasons: { stuck: 'Conflict' },
  });
});

test('nor does it hold up two sets that exchange rules', async () => {
  const inForce = [setOf('a', 'x'), setOf('b', 'y'), setOf('c', 'z')];
  expect(await decide(inForce, [setOf('a', 'y'), setOf('b', 'x'), setOf('c', 'z'), setOf('d', 'z')])).toEqual(
    {
      accepted: { a: 'y', b: 'x', c: 'z' },
      reasons: { d: 'Conflict' },
    },
  );
});

test.each([250, 9000])('a set that is nested %i deep fails alone', async (depth) => {
  const value = JSON.parse('['.repeat(depth) + ']'.repeat(depth));
  expect(await decide([], [setOf('a', 'x'), ruleSet('deep', labelRule('deep', value))])).toEqual({
    accepted: { a: 'x' },
    reasons: { deep: 'Invalid' },
  });
});

test('of two new sets that conflict, the older is accepted, whatever their names', async () => {
  const created = (name, creationTimestamp) => ({
    ...setOf(name, 'x'),
    metadata: { name, creationTimestamp },
  });
  expect(
    await decide([], [created('a', '2026-01-02T00:00:00Z'), created('b', '2026-01-01T00:00:00Z')]),
  ).toEqual({
    accepted: { b: 'x' },
    reasons: { a: 'Conflict' },
  });
});

test('a set that would need too many webhooks fails alone', async () => {
  const selective = Array.from({ length: 400 }, (_, index) =>
    labelRule(`r${index}`, 'yes', { namespaceSelector: { matchLabels: { team: `t${index}` } } }),
  );
  expect(await decide([], [setOf('a', 'x'), ruleSet('many', ...selective)])).toEqual({
    accepted: { a: 'x' },
    reasons: { many: 'TooLarge' },
  });
});

test('what is accepted always loads, and each set has its newest version or, with a problem, its last', async () => {
  const sets = fc.dictionary(
    fc.constantFrom('a', 'b', 'c', 'd'),
    fc.subarray(['v', 'w', 'x', 'y', 'z'], { maxLength: 2 }),
  );
  const objectsOf = (byName) => Object.entries(byName).map(([name, rules]) => setOf(name, ...rules));
  await fc.assert(
    fc.asyncProperty(fc.array(sets, { maxLength: 4 }), async (history) => {
      let before = {};
      for (const stored of history) {
        const split = Object.entries(before).map(([name, rules]) => [name, rules.split(',').filter(Boolean)]);
        const { accepted, reasons } = await decide(objectsOf(Object.fromEntries(split)), objectsOf(stored));
        const names = Object.values(accepted).flatMap((rules) => rules.split(',').filter(Boolean));
        expect(names).toEqual([...new Set(names)]);
        expect(Object.keys(accepted).filter((name) => !(name in stored))).toEqual([]);
        for (const [name, rules] of Object.entries(stored))
          expect(accepted[name]).toBe(reasons[name] ? before[name] : rules.join());
        before = accepted;
      }
    }),
    { seed: 1, numRuns: 100 },
  );
});

test.each([
  ['yes'],
  ['a\n---\nb'],
  ['\u2028\u0085\r'],
  [2n ** 60n + 1n],
  [1e21],
  [0.1],
  [{ '<<': { '1': 'on' } }],
])('the value %o reads back from the ConfigMap unchanged, in the controller and as a rules file', (value) => {
  const documents = ['a', 'b'].map((name) =>
    documentOf(
      ruleSet(name, {
        name,
        match: ['configmaps'],
        setFields: { fields: [{ field: `spec.${name}`, value }] },
      }),
    ),
  );
  const text = configMapText(documents);
  expect(parseConfigMapText(text, [])).toEqual(documents);
  expect(loadRules([{ name: 'rules.yaml', text }]).declared.map(({ source }) => source)).toEqual(
    documents.map((each) => each.value.rules[0]),
  );
});

test('conditions that are reused from an earlier revision are those that a fresh plan gives', async () => {
  const planner = new Planner('kube-usher');
  const service = labelRule('service', 'yes', { match: ['services'] });
  const versions = [
    [labelRule('a'), service],
    [labelRule('a', 'no'), service],
    [labelRule('b'), labelRule('a'), service],
    [service],
  ];
  for (const [index, entries] of versions.entries()) {
    const fresh = await new Planner('kube-usher').registrationFor(`rev-${index}`, rules(...entries));
    expect(await planner.registrationFor(`rev-${index}`, rules(...entries))).toEqual(fresh);
  }
});

test('a ConfigMap with no sets is still a rules file, and an empty one is an error', () => {
  expect(loadRules([{ name: 'rules.yaml', text: configMapText([]) }]).rules).toEqual([]);
  expect(parseConfigMapText(configMapText([]), [])).toEqual([]);
  expect(() => parseConfigMapText('# nothing\n', [])).toThrow('holds no RuleSet');
});
