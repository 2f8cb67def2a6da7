import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'libsql';
import { expect, onTestFinished, test } from 'vitest';
import { sightingOf } from '../../../src/search/collect/sighting.js';
import { openStore } from '../../../src/search/store/open-store.js';
import { askStore } from '../../support/index-process.js';
import { scratch } from '../../support/processes.js';

// format-1.sql is a database as format 1 has it: the schema, and an object with its tokens. It is never edited.
// If a test here fails, the change needs a new format version and a migration.

const FORMAT_1 = readFileSync(new URL('format-1.sql', import.meta.url), 'utf8');

function formatOneFile() {
  const file = join(scratch(), 'index.db');
  const database = new Database(file);
  database.exec(FORMAT_1);
  database.close();
  return file;
}

async function storeAt(file) {
  const store = await openStore(file);
  onTestFinished(() => store.close());
  return store;
}

const valueIn = (file, sql) => new Database(file).prepare(sql).raw().get()[0];

test.each([
  'q=checkout',
  'q=nginx:1.25*',
  'q=ΟΔΟΣ',
  'q=日本語',
  'q=😀',
  `q=${'x'.repeat(70)}`,
  'q=spec.count=9007199254740993',
  'q=spec.paused=true',
  'q=spec.containers[*].name=web',
  'labelSelector=team',
  'labelSelector=team=a',
  'resource=wg&status=suspended&namespace=shop&cluster=eu',
])('a retained object of format 1 is found by %s', async (query) => {
  const { items } = await askStore(await storeAt(formatOneFile()), `deleted=true&${query}`);
  expect(items).toMatchObject([
    { deletedAt: '2026-01-02T00:00:00Z', object: { metadata: { name: 'checkout' } } },
  ]);
});

test('a database of format 1 keeps its pin, and takes new rows', async () => {
  const store = await storeAt(formatOneFile());
  expect(await store.notes()).toEqual([{ cluster: 'eu', name: 'pin', text: 'uid-of-kube-system' }]);
  const [source] = await store.origins();
  await store.change(
    source,
    sightingOf({ metadata: { name: 'new', namespace: 'shop', uid: '2' } }, 'tenant'),
  );
  expect((await askStore(store, 'q=new')).items).toHaveLength(1);
});

test('what is written today is format 1', async () => {
  const [pinned, fresh] = [formatOneFile(), join(scratch(), 'index.db')];
  await storeAt(fresh);
  const schemaOf = (file) =>
    valueIn(file, "SELECT group_concat(sql, ';' ORDER BY name) FROM sqlite_schema").replace(/\s+/g, ' ');
  expect(schemaOf(fresh)).toBe(schemaOf(pinned));
  expect(valueIn(fresh, 'PRAGMA user_version')).toBe(1);
  const [{ object }] = (await askStore(await storeAt(pinned), 'deleted=true')).items;
  expect(FORMAT_1).toContain(`'${sightingOf(object, '').content().tokens}'`);
});
