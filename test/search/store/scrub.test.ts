import { statSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { openStore } from '../../../src/search/store/open-store.js';
import { seededRandom } from '../../support/differential/seeded-random.js';
import { newFile } from '../../support/stores.js';
import { EU, HOUR_MS, keptFor, listInto, namesIn, seen } from './observed-objects.js';
import { password, passwordsIn, pragma } from './scrub-fixtures.js';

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
  const { between, chance } = seededRandom('scrub');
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
