import { expect, test } from 'vitest';
import { admit, rules } from '../support/admit.js';
import { widgetClasses, widgets } from '../support/kinds.js';

const MARK = { setFields: { fields: [{ field: 'spec.marked', value: true, overwrite: true }] } };
const FREE = { matchLabels: { free: 'yes' } };

async function isLeftAlone(exclude, { metadata, userInfo }) {
  const object = widgets.object('shop', {}, metadata);
  return !(await admit(rules({ exclude, ...MARK }), object, { request: { userInfo } })).patch;
}

test.each([
  [
    { namespaces: ['team-*'] },
    { metadata: { namespace: 'team-a' } },
    { metadata: { namespace: 'a-team-a' } },
  ],
  [
    { names: ['agent-?'] },
    { metadata: { name: 'agent-1' } },
    { metadata: { name: 'agent-12', generateName: 'agent-1' } },
  ],
  [{ names: ['agent*'] }, { metadata: { name: undefined, generateName: 'agent-' } }, {}],
  [
    { users: ['system:serviceaccount:ci:*'] },
    { userInfo: { username: 'system:serviceaccount:ci:a' } },
    { userInfo: { username: 'jo' } },
  ],
  [{ users: ['*'] }, { userInfo: { username: 'jo' } }, {}],
  [{ groups: ['ops-*'] }, { userInfo: { groups: ['dev', 'ops-eu'] } }, { userInfo: { groups: ['dev'] } }],
  [{ objectSelector: FREE }, { metadata: { labels: FREE.matchLabels } }, {}],
  [
    { namespaces: ['vendor'], names: ['shop'] },
    { metadata: { namespace: 'vendor' } },
    { metadata: { namespace: 'vendor', name: 'a' } },
  ],
])('%j fits the first write, and not the second', async (entry, fitting, other) => {
  const exclude = [{ names: ['never'] }, entry];
  expect([await isLeftAlone(exclude, fitting), await isLeftAlone(exclude, other)]).toEqual([true, false]);
});

test('no glob for namespaces fits a cluster-scoped object', async () => {
  const ruleSet = rules({ match: [widgetClasses.match], exclude: [{ namespaces: ['*'] }], ...MARK });
  expect(
    (await admit(ruleSet, widgetClasses.object('a', {}), { request: { namespace: '' } })).object.spec,
  ).toEqual({ marked: true });
});

test('setOnce denies an update that moves an object into an exclusion', async () => {
  const ruleSet = rules({ exclude: [{ objectSelector: FREE }], setOnce: { fields: ['spec.id'] } });
  const [bound, free] = [{}, FREE.matchLabels].map(
    (labels) => (id) => widgets.object('w', { id }, { labels }),
  );
  expect((await admit(ruleSet, free(1), { old: bound(1) })).status.message).toContain('takes the object out');
  expect((await admit(ruleSet, free(2), { old: free(1) })).allowed).toBe(true);
});

test('a rule does not conflict with one for just what it excludes', () => {
  const other = { setFields: { fields: [{ field: 'spec.marked', value: false, overwrite: true }] } };
  const load = (entry, scope) => () => rules({ exclude: [entry], ...MARK }, { ...scope, ...other });
  expect(load({ namespaces: ['team-*'] }, { namespaces: ['team-a'] })).not.toThrow();
  expect(load({ objectSelector: FREE }, { objectSelector: FREE })).not.toThrow();
  expect(load({ namespaces: ['team-*'] }, { namespaces: ['team-a', 'b'] })).toThrow('also overwritten');
  expect(load({ namespaces: ['team-a'], users: ['jo'] }, { namespaces: ['team-a'] })).toThrow(
    'also overwritten',
  );
});

test.each([
  ['users', 'system:serviceaccount:*', true],
  ['users', 'system:serviceaccount:kube-system:coredns', true],
  ['users', 'system:*', true],
  ['groups', 'system:serviceaccounts', true],
  ['groups', 'system:serviceaccounts:*', true],
  ['users', 'system:serviceaccount:ci:*', false],
  ['groups', 'system:serviceaccounts:ci', false],
])('%s: [%s] draws a warning: %s', (key, glob, warns) => {
  const { warnings } = rules({ exclude: [{ [key]: [glob] }], ...MARK });
  expect(warnings).toEqual(
    warns ? [expect.stringMatching(`exclude\\[0].${key}\\[0]: .* takes in accounts of kube-system`)] : [],
  );
});

test.each([
  [{}, 'exclude[0]: it would exclude every write'],
  [{ objectSelector: {} }, 'exclude[0]: it would exclude every write'],
  [{ names: [] }, 'exclude[0].names: must not be empty'],
  [{ user: ['a'] }, 'exclude[0].user: unknown key; did you mean "users"?'],
  [
    { objectSelector: { matchLabels: { 'a b': 'c' } } },
    'exclude[0].objectSelector: "a b" is not a label key',
  ],
])('loading refuses %j', (entry, message) => {
  expect(() => rules({ exclude: [entry], ...MARK })).toThrow(message);
});

test('a description follows a denial, and its last cause', async () => {
  const ruleSet = rules({ description: 'Ask\nthe team.\n', setOnce: { fields: ['spec.id'] } });
  const { status } = await admit(ruleSet, widgets.object('w', { id: 2 }), {
    old: widgets.object('w', { id: 1 }),
  });
  for (const { message } of [status, ...status.details.causes])
    expect(message).toMatch(/immutable \(Ask the team\.\)$/);
});
