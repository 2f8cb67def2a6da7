import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { sightingOf } from '../../../src/search/collect/sighting.js';
import { askStore } from '../../support/index-process.js';

export const [EU, US] = ['eu', 'us'].map((cluster) => ({ cluster, resource: 'configmaps' }));
const HOUR_MS = 3_600_000;

export const seen = (name, { uid = name, version = '1', tenant = 'tenant', text = '' } = {}) =>
  sightingOf(
    { metadata: { name, namespace: 'shop', uid, resourceVersion: version }, data: { text } },
    tenant,
  );
export const keptFor = (ms) => ((at) => ({ at, expiresAt: at + ms }))(Date.now());
export const namesIn = async (store, parameters) =>
  (await askStore(store, parameters)).items.map(({ object }) => object.metadata.name);

export async function listInto(store, source, sightings, deletion = keptFor(HOUR_MS)) {
  const list = store.beginList(source);
  await list.add(sightings);
  await list.complete(deletion);
}

/** What every store promises. `newDatabase` makes an empty database, and gives a function that opens its store. */
export function describeStore(name, newDatabase) {
  async function fresh() {
    const open = await newDatabase();
    let store = await open();
    onTestFinished(() => store.close());
    for (const source of [EU, US]) await store.saveOrigin({ ...source, isWatched: false });
    return { store, reopen: async () => (await store.close(), (store = await open())) };
  }

  describe(name, () => {
    test('keeps sources, notes and rows', async () => {
      const { store, reopen } = await fresh();
      const origin = { ...EU, isWatched: true, stale: { since: 5, reason: 'a "reason" ☃' } };
      await store.saveOrigin(origin);
      for (const text of ['old', "it's new"]) await store.saveNote('eu', 'pin', text);
      await listInto(store, EU, [seen('a', { text: 'nul\0 😀' })]);
      const again = await reopen();
      expect(await again.origins()).toEqual(expect.arrayContaining([origin, { ...US, isWatched: false }]));
      expect(await again.notes()).toEqual([{ cluster: 'eu', name: 'pin', text: "it's new" }]);
      expect((await askStore(again, 'q=nul')).items).toMatchObject([
        { object: { data: { text: 'nul\0 😀' } } },
      ]);
    });

    test('skips what has not changed, and forgets the words of what has', async () => {
      const { store, reopen } = await fresh();
      await listInto(store, EU, [seen('same'), seen('changed', { text: 'teal' })]);
      const [again, content] = [await reopen(), vi.fn()];
      await listInto(again, EU, [
        { ...seen('same'), content },
        seen('changed', { version: '2', text: 'mauve' }),
      ]);
      expect(content).not.toHaveBeenCalled();
      expect(await namesIn(again)).toEqual(['changed', 'same']);
      expect([await namesIn(again, 'q=teal'), await namesIn(again, 'q=mauve')]).toEqual([[], ['changed']]);
    });

    test('only a complete list deletes, and only in its own source', async () => {
      const { store } = await fresh();
      for (const source of [EU, US]) await listInto(store, source, [seen('a'), seen('b')]);
      await store.beginList(EU).add([seen('b')]);
      expect(await namesIn(store, 'deleted=true')).toEqual([]);
      await listInto(store, EU, [seen('a')]);
      expect((await askStore(store, 'deleted=true')).items).toMatchObject([
        { cluster: 'eu', deletedAt: expect.any(String), object: { metadata: { name: 'b' } } },
      ]);
    });

    test('a name with a new uid is a new row, and a uid that returns is the old one', async () => {
      const { store } = await fresh();
      for (const uid of ['1', '2', '3', '1']) await listInto(store, EU, [seen('a', { uid })]);
      expect([await namesIn(store), await namesIn(store, 'deleted=true')]).toEqual([['a'], ['a', 'a']]);
    });

    test('an expiry is fixed by the first deletion', async () => {
      const { store } = await fresh();
      await store.change(EU, seen('kept'), keptFor(HOUR_MS));
      await store.change(EU, seen('unkept'), keptFor(0));
      await store.change(EU, seen('expired'), { at: 1, expiresAt: 2 });
      await store.change(EU, seen('kept'), keptFor(0));
      await listInto(store, EU, [], keptFor(0));
      expect(await namesIn(store, 'deleted=true')).toEqual(['kept']);
      await store.purge(Date.now());
      expect(await namesIn(store, 'deleted=true')).toEqual(['kept']);
    });

    test('purges one source or all, and no live row', async () => {
      const { store } = await fresh();
      await store.change(EU, seen('live'));
      for (const source of [EU, US]) await store.change(source, seen(source.cluster), keptFor(HOUR_MS));
      await store.purge(Date.now() + 2 * HOUR_MS, EU);
      expect(await namesIn(store, 'deleted=true')).toEqual(['us']);
      await store.purge(Date.now() + 2 * HOUR_MS);
      expect([await namesIn(store), await namesIn(store, 'deleted=true')]).toEqual([['live'], []]);
    });

    test("a dropped source stays for its deleted rows, and then takes its cluster's notes along", async () => {
      const { store } = await fresh();
      for (const cluster of ['', 'eu', 'us']) await store.saveNote(cluster, 'note', 'text');
      await store.change(EU, seen('live'));
      await store.change(EU, seen('gone'), keptFor(HOUR_MS));
      expect(await store.drop(EU)).toBe(false);
      expect([await namesIn(store), await namesIn(store, 'deleted=true')]).toEqual([[], ['gone']]);
      await store.purge(Date.now() + 2 * HOUR_MS);
      expect(await store.drop(EU)).toBe(true);
      expect(await store.origins()).toMatchObject([US]);
      expect((await store.notes()).map(({ cluster }) => cluster).sort()).toEqual(['', 'us']);
    });

    test('a source that is not saved takes no rows', async () => {
      const { store } = await fresh();
      const unsaved = { cluster: 'eu', resource: 'pods' };
      await expect(store.change(unsaved, seen('a'))).rejects.toThrow('no source');
      await expect(store.beginList(unsaved).add([seen('a')])).rejects.toThrow('no source');
    });

    test('a write that fails leaves the row as it was', async () => {
      const { store } = await fresh();
      await store.change(EU, seen('a', { text: 'teal' }));
      const next = seen('a', { version: '2' });
      const broken = { ...next, content: () => ({ ...next.content(), json: null }) };
      await expect(store.change(EU, broken)).rejects.toThrow();
      expect(await namesIn(store, 'q=teal')).toEqual(['a']);
      await store.change(EU, next);
      expect(await namesIn(store, 'q=teal')).toEqual([]);
    });
  });
}
