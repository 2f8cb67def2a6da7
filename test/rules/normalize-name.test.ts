import { expect, test } from 'vitest';
import { admit, rules, sha } from '../support/admit.js';
import { widgets } from '../support/kinds.js';

const naming = (settings) => rules({ normalizeName: settings });
const nameFor = async (settings, name, id) =>
  (await admit(naming(settings), widgets.object(name, { id }))).object.metadata.name;

test.each([
  [{}, 'Café Zürich (EU)', 'cafe-zurich-eu'],
  [{}, 'Shop.Example..COM', 'shop.example-com'],
  [{ format: 'label' }, 'shop.example', 'shop-example'],
  [{}, 'Straße/Łódź', 'strasse-lodz'],
  [{}, '日本', 'widget'],
  [{ maxLength: 14 }, 'abcd-efghijklmnop', 'abcd'],
  [{}, 'a'.repeat(2 ** 20), 'a'.repeat(244)],
  [{ algorithm: 'compass' }, '-123wordpress', 'mp-123wordpress'],
  [{ algorithm: 'compass' }, 'mp-Shop!', 'mp-mp-shop'],
  [{ algorithm: 'compass' }, 'İzmir Çay', 'mp-izmir-ay'],
  [{ algorithm: 'compass', maxLength: 20 }, 'mp-already-clean-but-long', 'mp-already'],
])('%j, case %#, gives the expected stem', async (settings, name, stem) => {
  expect(await nameFor(settings, name)).toBe(`${stem}-${sha(name, 8)}`);
});

test('the suffix comes from the ID, so equal names do not collide', async () => {
  expect(await nameFor({ suffixFrom: 'spec.id' }, 'A', 'one')).toBe(`a-${sha('one', 8)}`);
  expect(await nameFor({ suffixFrom: 'spec.id' }, 'A', 2)).toBe(`a-${sha('2', 8)}`);
});

test('a valid name is suffixed only with when: always, an ID, and no suffix yet', async () => {
  const always = { when: 'always', suffixFrom: 'spec.id' };
  const suffixed = `shop-${sha('one', 8)}`;
  expect(await nameFor({ suffixFrom: 'spec.id' }, 'shop', 'one')).toBe('shop');
  expect(await nameFor(always, 'shop', 'one')).toBe(suffixed);
  expect(await nameFor(always, suffixed, 'one')).toBe(suffixed);
  expect(await nameFor(always, 'shop')).toBe('shop');
});

test.each([
  [{}, 'My Job_', 'my-job-'],
  [{}, 'MyJob', 'myjob'],
  [{}, 'job.', 'job-'],
  [{}, 'job-', 'job-'],
  [{}, '!!', 'widget-'],
  [{ maxLength: 12 }, 'long-prefix-', 'long-p-'],
])('with %j the generateName %j becomes %j, also beside a name', async (settings, generateName, expected) => {
  for (const name of [undefined, 'valid']) {
    const { object } = await admit(naming(settings), widgets.object(name, {}, { generateName }));
    expect(object.metadata).toEqual({ name, generateName: expected });
  }
});

test('action: deny states the name to use', async () => {
  const { status } = await admit(naming({ action: 'deny' }), widgets.object('A'));
  expect(status).toMatchObject({ code: 403, message: `the name "A" is not allowed: use "a-${sha('A', 8)}"` });
});

test('an UPDATE is left alone', async () => {
  const object = widgets.object('a.b');
  expect(await admit(naming({ format: 'label' }), object, { old: object })).toMatchObject({
    allowed: true,
    object,
  });
});

const entry = (operation, manager) => ({ operation, manager });
test.each([
  [undefined, undefined, true],
  ['app', [entry('Update', 'app')], true],
  ['kubectl-create', [], true],
  ['app', [], false],
  ['app', [entry('Apply', 'app')], false],
  ['app', [entry('Update', 'other')], false],
  ['app', [entry('Update', 'app'), entry('Update', 'other')], false],
])('field manager %j with managedFields %j: renamed is %j', async (fieldManager, managedFields, renamed) => {
  const result = await admit(naming({}), widgets.object('A', {}, { managedFields }), {
    request: { options: { fieldManager } },
  });
  expect(result.allowed).toBe(renamed);
});

test('suffixFrom takes the first element that [name=x] picks, and the name where there is none', async () => {
  const settings = { suffixFrom: 'spec.id[name=crm].value' };
  const ids = ['erp', 'crm', 'crm'].map((name, value) => ({ name, value }));
  expect(await nameFor(settings, 'A', ids)).toBe(`a-${sha('1', 8)}`);
  expect(await nameFor(settings, 'A', ids.slice(0, 1))).toBe(`a-${sha('A', 8)}`);
});
