import { afterAll, beforeAll, expect, it } from 'vitest';
import { QueryTimeout } from '../../../src/search/query/timeout.js';
import { QUERY_LIMITS } from '../../../src/search/query/query.js';
import { SLICE_ROWS } from '../../../src/search/store/sqlite/slices.js';
import { seededRandom } from '../../support/differential/seeded-random.js';
import { allPagesFrom, namesIn, pageFrom, storedIndex, widget } from '../../support/stored-index.js';

/** The store can answer the first term from its index. For the second, it must read each object. */
const TERMS = ['spec.list[*]=kept', 'spec.list[0]=kept'];
const kept = (name, metadata) => widget(name, { list: ['kept'] }, metadata);

export function pagingSuite(newLocation) {
  it.each(['name', 'age', 'changed'].flatMap((sort) => TERMS.map((q) => [sort, q])))(
    'by %s for %s gives each row that stayed once, while others come and go',
    async (sort, q) => {
      const random = seededRandom(sort, q);
      let made = 0;
      const fresh = (mark) =>
        kept(`${random.pick(['a', 'ｚ', '🚀'])}${random.between(0, 9)}-${made++}-${mark}`, {
          creationTimestamp: `2025-01-0${random.between(1, 3)}T00:00:00Z`,
        });
      const [staying, passing] = ['stays', 'goes'].map((mark) => random.times(60, 60, () => fresh(mark)));
      const index = await storedIndex([...staying, ...passing], {}, newLocation);
      const stayers = (pages) => namesIn(...pages).filter((name) => name.endsWith('stays'));
      const before = stayers([await pageFrom(index.store, { q, sort, limit: 1000 })]);
      const pages = await allPagesFrom(index.store, { q, sort, limit: 5 }, async () => {
        for (const object of passing.splice(0, 3)) await index.remove(object, random.pick([0, 60_000]));
        passing.push(fresh('goes'));
        await index.put(passing.at(-1));
      });
      expect(before).toHaveLength(60);
      expect(stayers(pages)).toEqual(before);
      await index.store.close();
    },
  );

  it.each(TERMS)(
    'ends a page of %s at its limit in bytes, and gives even a larger object a page',
    async (q) => {
      const sized = (name, share) =>
        widget(name, {
          list: ['kept'],
          fill: Array(64).fill('-'.repeat((QUERY_LIMITS.pageBytes * share) / 64)),
        });
      const { store } = await storedIndex(
        [sized('a', 0.4), sized('b', 0.4), sized('c', 0.3), sized('d', 1), sized('e', 0)],
        {},
        newLocation,
      );
      const pages = await allPagesFrom(store, { q });
      expect(pages.map((page) => namesIn(page))).toEqual([['a', 'b'], ['c'], ['d'], ['e']]);
      await store.close();
    },
  );
}

export function slicesSuite(newLocation) {
  const [early, late] = [[...'abcdefgh'], [...'xyz']].map((names) => names.map((name) => kept(name)));
  const filler = Array.from({ length: SLICE_ROWS + 50 }, (_, at) =>
    widget(`m${at}`, { list: ['other', at % 50] }),
  );
  let index;
  beforeAll(async () => void (index = await storedIndex([...early, ...filler, ...late], {}, newLocation)));
  afterAll(() => index.store.close());

  it.each(['spec.list[*]=7', 'spec.list[1]=7'])('are all found and counted by %s', async (q) => {
    const wanted = filler.filter(({ spec }) => spec.list[1] === 7).map(({ metadata }) => metadata.name);
    expect(namesIn(...(await allPagesFrom(index.store, { q })))).toEqual(wanted.sort());
    expect((await pageFrom(index.store, { q, facet: 'cluster' })).facets).toEqual({
      cluster: { eu: wanted.length },
    });
  });

  it('are each counted once', async () => {
    const { facets } = await pageFrom(index.store, { facet: 'namespace' });
    expect(facets.namespace).toEqual({ shop: early.length + filler.length + late.length });
  });

  it('end a query that is past its deadline', async () => {
    await expect(pageFrom(index.store, {}, 0)).rejects.toThrow(QueryTimeout);
  });

  it.each(TERMS)('leave no gap in %s when the first rows go between two slices', async (q) => {
    const going = q === TERMS[0] ? early.slice(0, 3) : early.slice(3, 6);
    const before = namesIn(await pageFrom(index.store, { q }));
    let pauses = 0;
    const pause = async () => {
      if (++pauses === 2) for (const object of going) await index.remove(object);
    };
    const find = (selection) => index.store.find({ ...selection, pause });
    const pages = await allPagesFrom({ sources: () => index.store.sources(), find }, { q, limit: 2 });
    const stayed = (name) => !going.some(({ metadata }) => metadata.name === name);
    expect(namesIn(...pages).filter(stayed)).toEqual(before.filter(stayed));
  });
}
