import { chmodSync, existsSync, mkdirSync, readFileSync, statSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { openStore } from '../../../src/search/store/open-store.js';
import { run } from '../../support/processes.js';
import { newFile } from '../../support/stores.js';
import { namesIn } from './observed-objects.js';
import { password, passwordsIn, pragma } from './scrub-fixtures.js';

/** A file with the first release's page settings and a deleted password, whose last writes are only in its log. */
async function releasedFile() {
  const file = await newFile();
  const sql = `PRAGMA page_size = 16384; PRAGMA journal_mode = WAL; ${readFileSync(new URL('format-1.sql', import.meta.url))};
    INSERT INTO bodies VALUES (2, '${password(7).repeat(9000)}'); INSERT INTO tokens (rowid, text) VALUES (2, '${password(7)}');
    DELETE FROM bodies WHERE id = 2; DELETE FROM tokens WHERE rowid = 2;`;
  const write = `new (require('libsql'))(process.argv[1]).exec(fs.readFileSync(0, 'utf8')); process.kill(process.pid, 'SIGKILL')`;
  await run(process.execPath, ['-e', write, file], { input: sql });
  expect([passwordsIn(file), statSync(`${file}-wal`).size > 0]).toEqual([new Set([7]), true]);
  chmodSync(file, 0o640);
  return file;
}

test("an earlier release's file is rebuilt with its rows and its mode, and without its purged text", async () => {
  const file = await releasedFile();
  const store = await openStore(file);
  expect(await namesIn(store, 'deleted=true&q=checkout')).toEqual(['checkout']);
  await store.close();
  expect([passwordsIn(file), statSync(file).mode & 0o777, existsSync(`${file}-rebuilt`)]).toEqual([
    new Set(),
    0o640,
    false,
  ]);
  expect(['page_size', 'auto_vacuum', 'integrity_check'].map((name) => pragma(file, name))).toEqual([
    4096,
    2,
    'ok',
  ]);
});

test('a file that cannot be rebuilt is used as it is, and that is reported once', async () => {
  const file = await releasedFile();
  mkdirSync(`${file}-rebuilt`);
  const store = await openStore(file);
  onTestFinished(() => store.close());
  await expect(store.purge(Date.now())).rejects.toThrow('could not be rebuilt');
  await store.purge(Date.now());
  expect(await namesIn(store, 'deleted=true&q=checkout')).toEqual(['checkout']);
});
