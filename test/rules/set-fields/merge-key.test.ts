import { expect, test } from 'vitest';
import { admit, rules } from '../../support/admit.js';
import { widgets } from '../../support/kinds.js';
import { mutatedText } from '../../support/mutated-text.js';
import { device, mount, setting } from './merge-key-fixtures.js';

const appending = (append, overwrite = false) => ({ field: 'spec.volumeMounts', append, overwrite });

test.each([
  [
    'a mount at a taken path is not added',
    'volumeMounts',
    [mount('own', '/a')],
    [mount('ca', '/a')],
    false,
    [mount('own', '/a')],
  ],
  [
    'a volume is mounted at several paths',
    'volumeMounts',
    [mount('ca', '/c')],
    [mount('ca', '/a'), mount('ca', '/b')],
    false,
    [mount('ca', '/c'), mount('ca', '/a'), mount('ca', '/b')],
  ],
  [
    'an overwrite replaces the mount at its path',
    'volumeMounts',
    [mount('own', '/a'), mount('ca', '/b')],
    [mount('ca', '/a')],
    true,
    [mount('ca', '/a'), mount('ca', '/b')],
  ],
  [
    'a device at a taken path is not added',
    'volumeDevices',
    [device('own', '/dev/a')],
    [device('disk', '/dev/a')],
    false,
    [device('own', '/dev/a')],
  ],
  [
    'another list goes by name',
    'mounts',
    [mount('own', '/a'), mount('ca', '/b')],
    [mount('ca', '/a')],
    false,
    [mount('own', '/a'), mount('ca', '/b')],
  ],
  [
    'volumeMounts of another shape go by name',
    'volumeMounts',
    [{ name: 'ca', path: '/b' }],
    [{ name: 'ca', path: '/a' }],
    false,
    [{ name: 'ca', path: '/b' }],
  ],
])('%s', async (_name, list, given, append, overwrite, expected) => {
  const ruleSet = rules(setting({ field: `spec.${list}`, append, overwrite }));
  const { object } = await admit(ruleSet, widgets.object('w', { [list]: given }));
  expect([object.spec[list], ruleSet.warnings]).toEqual([expected, []]);
  expect((await admit(ruleSet, object)).patch).toBeUndefined();
});

test('two mounts at one path still load, with a warning, and the first is appended', async () => {
  const ruleSet = rules(setting(appending([mount('a', '/a'), mount('b', '/a')], true)));
  expect(ruleSet.warnings).toEqual([expect.stringContaining('two elements have the mountPath "/a"')]);
  expect((await admit(ruleSet, widgets.object('w', {}))).object.spec.volumeMounts).toEqual([
    mount('a', '/a'),
  ]);
});

test('of two rules that overwrite one path with different volumes, the last wins', async () => {
  const ruleSet = rules(...['a', 'b'].map((name) => setting(appending([mount(name, '/a')], true))));
  const { object } = await admit(ruleSet, widgets.object('w', {}));
  expect(object.spec.volumeMounts).toEqual([mount('b', '/a')]);
  expect((await admit(ruleSet, object)).object).toEqual(object);
});

const forcing = (field, value) => ({ field: `spec.volumeMounts${field}`, value, overwrite: true });

test.each([
  [
    'one volume at two paths',
    appending([mount('a', '/a')], true),
    appending([mount('a', '/b')], true),
    'loads',
  ],
  ['one mount twice', appending([mount('a', '/a')], true), appending([mount('a', '/a')], true), 'is refused'],
  [
    'two volumes at one path',
    appending([mount('a', '/a')], true),
    appending([mount('b', '/a')], true),
    'warns',
  ],
  ['a path beside a name', appending([mount('a', '/a')]), appending([{ name: 'b' }], true), 'warns'],
  ['a mount that is then moved', appending([mount('a', '/a')]), forcing('[*].mountPath', '/b'), 'warns'],
  ['a mount that is then renamed', appending([mount('a', '/a')]), forcing('[*].name', 'b'), 'loads'],
  [
    'a change of the mount at another path',
    appending([mount('a', '/a')], true),
    forcing('[mountPath=/b].readOnly', true),
    'loads',
  ],
  [
    'a change of a mount of another name',
    appending([mount('a', '/a')], true),
    forcing('[name=b].readOnly', true),
    'loads',
  ],
])('%s, in one rule or two: %j and %j %s', (_name, first, second, outcome) => {
  for (const entries of [[setting(first, second)], [setting(first), setting(second)]]) {
    if (outcome === 'is refused') expect(() => rules(...entries)).toThrow('is also overwritten');
    else expect(rules(...entries).warnings).toHaveLength(outcome === 'warns' ? 1 : 0);
  }
});

test('mutate leaves a mount to the webhook where a placeholder may be its path, but not its name', async () => {
  const ruleSet = rules(setting(appending([mount('ca', '/a')])));
  const mutate = async (own) =>
    JSON.parse(await mutatedText(JSON.stringify(widgets.object('w', { volumeMounts: [own] })), ruleSet));
  expect((await mutate(mount('own', '${PATH}'))).spec.volumeMounts).toHaveLength(1);
  expect((await mutate(mount('${NAME}', '/b'))).spec.volumeMounts).toHaveLength(2);
});
