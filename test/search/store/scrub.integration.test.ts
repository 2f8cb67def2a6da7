import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import Database from 'libsql';
import { expect, onTestFinished, test } from 'vitest';
import { openStore } from '../../../src/search/store/open-store.js';
import { diceFor } from '../../support/differential/dice.js';
import { run, succeed } from '../../support/processes.js';
import { newFile } from '../../support/stores.js';
import { EU, HOUR_MS, keptFor, listInto, namesIn, seen } from './observed-objects.js';

/** The word index stores a word as what follows the start that it shares with the one before, so the mark comes last. */
const password = (number) =>
  `${createHash('md5').update(String(number)).digest('hex').slice(0, 10)}pw${number}x`;
const passwordsIn = (file) =>
  new Set(
    readdirSync(dirname(file))
      .filter((name) => !/-(shm|lock)$/.test(name))
      .flatMap((name) => readFileSync(`${dirname(file)}/${name}`, 'latin1').match(/(?<=pw)\d+(?=x)/g) ?? [])
      .map(Number),
  );
const pragma = (file, name) => new Database(file).prepare(`PRAGMA ${name}`).raw().get()[0];

async function opened(file) {
  const store = await openStore(file);
  await store.saveSource({ ...EU, isWatched: false });
  return store;
}

test.each([
  ['not retained', 0],
  ['expired', HOUR_MS],
])(
  'rows that are %s leave the file, its log and its word index while it is in use',
  async (_name, retainMs) => {
    const file = await newFile();
    const store = await opened(file);
    onTestFinished(() => store.close());
    const all = Array.from({ length: 201 }, (_, at) =>
      seen(`map-${at}`, { text: `${password(at)} ${'filler '.repeat(at * 10)}` }),
    );
    await listInto(store, EU, all);
    const bytes = () => statSync(file).size + statSync(`${file}-wal`).size;
    const before = bytes();
    await listInto(store, EU, all.slice(0, 1), keptFor(retainMs));
    await store.purge(Date.now() + retainMs);
    await expect.poll(() => passwordsIn(file)).toEqual(new Set([0]));
    expect(bytes()).toBeLessThan(before / 10);
    expect(await namesIn(store, `q=${password(0)}`)).toEqual(['map-0']);
  },
);

test('after seeded churn, a closed file holds the text of its rows and no other', async () => {
  const { between, chance } = diceFor('scrub');
  const file = await newFile();
  const [store, live] = [await opened(file), new Map()];
  for (let number = 0; number < 12_000;) {
    const changes = Array.from({ length: 200 }, () => {
      const name = `map-${between(0, 2000)}`;
      const text = `${'a'.repeat(between(0, 500))} ${password(++number)} ${'b'.repeat(between(0, 1500))}`;
      const isDeleted = chance(0.3);
      if (isDeleted) live.delete(name);
      else live.set(name, number);
      return store.change(EU, seen(name, { version: `${number}`, text }), isDeleted ? keptFor(0) : undefined);
    });
    await Promise.all(changes);
    // Scrubs run between the writes too.
    if (number % 4000 === 2000) await store.purge(Date.now());
  }
  await store.close();
  expect(passwordsIn(file)).toEqual(new Set(live.values()));
  expect(pragma(file, 'integrity_check')).toBe('ok');

  const again = await opened(file);
  onTestFinished(() => again.close());
  for (const [name, number] of [...live].slice(0, 50))
    expect(await namesIn(again, `q=${password(number)}`)).toEqual([name]);
});

/** A file with the first release's page settings and a deleted password, whose last writes are only in its log. */
async function releasedFile() {
  const file = await newFile();
  const sql = `PRAGMA page_size = 16384; PRAGMA journal_mode = WAL; ${readFileSync(new URL('format-1.sql', import.meta.url))};
    INSERT INTO bodies VALUES (2, '${password(7).repeat(9000)}'); INSERT INTO tokens (rowid, text) VALUES (2, '${password(7)}');
    DELETE FROM bodies WHERE id = 2; DELETE FROM tokens WHERE rowid = 2;`;
  const write = `new (require('libsql'))(process.argv[1]).exec(fs.readFileSync(0, 'utf8')); process.kill(process.pid, 'SIGKILL')`;
  await run(process.execPath, ['-e', write, file], { input: sql });
  expect([passwordsIn(file), statSync(`${file}-wal`).size > 0]).toEqual([new Set([7]), true]);
  await succeed(run('chmod', ['640', file]));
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
