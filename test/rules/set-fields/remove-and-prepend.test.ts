import { expect, test } from 'vitest';
import { admit, patchOf, rules } from '../../support/admit.js';
import { widgets } from '../../support/kinds.js';
import { container, podSpecOf, workload } from '../../support/workloads.js';

const setting = (...fields) => ({ setFields: { fields } });
const onWorkloads = (...fields) => rules({ match: ['workloads'], ...setting(...fields) });
const removing = (field, ...when) => ({ field, remove: true, when });
const isBad = { field: 'spec.l[*].v', operator: 'In', values: ['bad'] };
const [good, bad, worse] = [{ v: 'good' }, { v: 'bad' }, { v: 'bad', w: 1 }];
const specAfter = async (entry, spec, old) =>
  (await admit(rules(setting(entry)), widgets.object('w', spec), { old: old && widgets.object('w', old) }))
    .object.spec;

test.each([
  [removing('spec.a'), { a: { b: 1 }, c: 1 }, { c: 1 }],
  [removing('spec.a'), { a: null }, {}],
  [removing('spec.a.b'), { a: 'text' }, { a: 'text' }],
  [removing('spec.l[*].v'), { l: [worse, {}, 1] }, { l: [{ w: 1 }, {}, 1] }],
  [removing('spec.l[*]', isBad), { l: [bad, good, worse, bad] }, { l: [good] }],
  [removing('spec.l[v=bad]'), { l: [bad, bad, good] }, { l: [good] }],
  [{ field: 'spec.l', prepend: [1, 2, 3] }, { l: [9, 2] }, { l: [1, 3, 9, 2] }],
  [{ field: 'spec.l', prepend: [1, 2] }, {}, { l: [1, 2] }],
  [
    { field: 'spec.l', prepend: [{ name: 'a' }, { name: 'b' }], overwrite: true },
    { l: [1, { name: 'b', v: 1 }] },
    { l: [{ name: 'a' }, 1, { name: 'b' }] },
  ],
])('%j turns %j into %j', async (entry, spec, expected) => {
  expect(await specAfter(entry, spec)).toEqual(expected);
});

test('an update loses only what it adds or changes', async () => {
  expect(await specAfter(removing('spec.a'), { a: 1, b: 2 }, { a: 1 })).toEqual({ a: 1, b: 2 });
  expect(await specAfter(removing('spec.a'), { a: 2 }, { a: 1 })).toEqual({});
  expect(await specAfter(removing('spec.l[*]', isBad), { l: [worse, good, bad] }, { l: [bad] })).toEqual({
    l: [good, bad],
  });
});

test.each(['Pod', 'Job'])("applying a %s's file again gives what is stored", async (kind) => {
  const ruleSet = onWorkloads(removing('$pod.spec.hostname'), removing('$container.env[name=DEBUG]'), {
    field: '$container.env',
    prepend: [{ name: 'FIRST' }],
  });
  const file = workload(kind, {
    hostname: 'h',
    containers: [container('web', { env: [{ name: 'DEBUG' }, { name: 'OWN' }] })],
  });
  const { object: old } = await admit(ruleSet, file);
  expect(podSpecOf(old).containers[0].env).toEqual([{ name: 'FIRST' }, { name: 'OWN' }]);
  expect((await admit(ruleSet, file, { old })).object).toEqual(old);
  expect(patchOf(await admit(ruleSet, file, { old: file }))).toEqual([]);
});

test('an edited volume of an older workload stays with its mount', async () => {
  const ruleSet = onWorkloads(
    removing('$pod.spec.volumes[name=h]'),
    removing('$container.volumeMounts[name=h]'),
  );
  const mounting = (path) =>
    workload('Deployment', {
      volumes: [{ name: 'h', hostPath: { path } }],
      containers: [container('web', { volumeMounts: [{ name: 'h', mountPath: '/h' }] })],
    });
  expect(patchOf(await admit(ruleSet, mounting('/b'), { old: mounting('/a') }))).toEqual([]);
});

test("a new image does not remove an older Pod's container", async () => {
  const ruleSet = onWorkloads(removing('$pod.spec.containers[name=legacy]'));
  const running = (image) =>
    workload('Pod', { containers: [container('web'), container('legacy', { image })] });
  expect([ruleSet.warnings, patchOf(await admit(ruleSet, running('a:2'), { old: running('a:1') }))]).toEqual([
    [],
    [],
  ]);
});

test('a label that a selector needs is not removed', async () => {
  const response = await admit(onWorkloads(removing('$pod.metadata.labels.app')), workload('Deployment'));
  expect([patchOf(response), response.warnings]).toEqual([
    [],
    [expect.stringContaining("the Deployment's selector needs it")],
  ]);
});

test('loading warns of removing volumes with no entry for their mounts', () => {
  const volume = removing('$pod.spec.volumes[name=socket]');
  expect(onWorkloads(volume).warnings).toEqual([
    expect.stringContaining('fields[0].field: a pod that still mounts a removed volume is refused'),
  ]);
  expect(onWorkloads(volume, removing('$container.volumeMounts[name=socket]')).warnings).toEqual([]);
});

const appending = (...append) => ({ field: 'spec.l', append });

test.each([
  ['fields[0].field: a second pass would remove the next element', removing('spec.l[0]')],
  [
    'fields[0].when: it reads the list that loses elements',
    removing('spec.l[*]', { field: 'spec.l[0].v', operator: 'Exists' }),
  ],
  ['fields[0].remove: cannot go with value', { field: 'spec.a', value: 1, remove: true }],
  ['fields[0].prepend: cannot go with append', { field: 'spec.a', append: [1], prepend: [2] }],
  ['fields[0]: needs one of', { field: 'spec.a', remove: false }],
  [
    'fields[0].value: must not be null; to remove the field, write remove: true',
    { field: 'spec.a', value: null },
  ],
  ['fields[1].field: spec.a is both removed and written', removing('spec.a'), { field: 'spec.a', value: 1 }],
  [
    'fields[1].field: spec.a is both removed and written',
    { field: 'spec.a.b', value: 1, overwrite: true },
    removing('spec.a'),
  ],
  ['fields[1].field: spec.l would be removed and added again', removing('spec.l[*]', isBad), appending(bad)],
  [
    'fields[1].field: spec.l[*] may remove an element that fields[0] has counted on; put the removal first',
    appending(good),
    removing('spec.l[*]', isBad),
  ],
  [
    'fields[1].field: spec.l[v=bad] finds an element by its position',
    { field: 'spec.l[0].w', value: 1 },
    removing('spec.l[v=bad]'),
  ],
  [
    'fields[1].field: fields[0] reads spec.a before spec.a is removed',
    { field: 'spec.b', from: 'spec.a' },
    removing('spec.a'),
  ],
])('loading refuses: %s', (message, ...fields) => {
  expect(() => rules(setting(...fields))).toThrow(message);
});

test.each([
  [removing('spec.l[name=a]'), removing('spec.l[name=b]')],
  [removing('spec.l[*]', isBad), appending(good)],
  [appending({ name: 'b' }), removing('spec.l[name=a]')],
  [{ field: 'spec.l[*].w', value: 1 }, removing('spec.l[*]', isBad)],
  [
    removing('spec.a', { field: 'spec.k', operator: 'Exists' }),
    { field: 'spec.a', value: 1, when: [{ field: 'spec.k', operator: 'DoesNotExist' }] },
  ],
])('%j and %j load together', (...fields) => {
  expect(rules(setting(...fields)).warnings).toEqual([]);
});
